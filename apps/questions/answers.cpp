#include "apps/questions/answers.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ctime>

#include "apps/questions/marked_text.hpp"
#include "apps/questions/names.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::questions {
namespace {

/// Above this, JavaScript and jq would round an id.
constexpr std::uint64_t kMaxExactInteger = (std::uint64_t{1} << 53) - 1;
/// More than any store holds, and too little to overflow what is computed from it.
constexpr std::size_t kAllResults = std::size_t{1} << 31;

template <class Enum>
Enum choice(const Arguments& arguments, std::string_view name, Enum fallback) {
  return arguments.has(name) ? named<Enum>(arguments.text(name)) : fallback;
}

std::optional<PartOfSpeech> part_of_speech(const Arguments& arguments) {
  if (!arguments.has("pos")) return std::nullopt;
  return named<PartOfSpeech>(arguments.text("pos"));
}

std::size_t result_count(const Arguments& arguments) {
  if (!arguments.has("n")) return WordQuery().count;
  const std::size_t count = arguments.number("n");
  if (count == 0) throw UsageError("\"n\" must be at least 1");
  return std::min(count, kAllResults);
}

/// Which one of the names was given.
std::string_view subject(const Arguments& arguments, std::initializer_list<std::string_view> names) {
  const auto is_given = [&](std::string_view name) { return arguments.has(name); };
  if (std::ranges::count_if(names, is_given) != 1) {
    throw UsageError(fmt::format("give exactly one of: {}", fmt::join(names, ", ")));
  }
  return *std::ranges::find_if(names, is_given);
}

ArticleName article_name(const Arguments& arguments) {
  return arguments.has("id") ? ArticleName::id(arguments.text("id")) : ArticleName::title(arguments.text("title"));
}

MarkedText marked_sentence(const Arguments& arguments) {
  const std::string& text = arguments.text("text");
  if (arguments.has("start") || arguments.has("end")) {
    return mark_bytes(text, arguments.number("start"), arguments.number("end"));
  }
  if (auto marked = parse_marked(text)) return *std::move(marked);
  throw UsageError("put one word of the text in brackets, as in \"a [bright] student\"");
}

/// A number if it reads as one, since that is how dumps give it.
Json id_json(const std::string& id) {
  if (id.empty()) return nullptr;
  const std::uint64_t number = to_number<std::uint64_t>(id).value_or(0);
  return number <= kMaxExactInteger && std::to_string(number) == id ? Json(number) : Json(id);
}

Json results_json(std::span<const ScoredArticle> articles) {
  Json results = Json::array();
  for (const ScoredArticle& article : articles) {
    results.push_back({{"id", id_json(article.id)}, {"title", article.title}, {"score", article.score}});
  }
  return results;
}

std::vector<float> vector_of(const Snapshot& snapshot, const Arguments& arguments) {
  const std::string_view name = subject(arguments, {"word", "text", "title", "id"});
  if (name == "title" || name == "id") {
    return snapshot.article_vector(article_name(arguments), choice(arguments, "space", ArticleQuery().space));
  }
  const WordSpace space = choice(arguments, "space", WordQuery().space);
  const std::string& text = arguments.text(name);
  const auto marked = name == "text" ? parse_marked(text) : std::nullopt;
  return marked ? snapshot.context_vector(*marked, space) : snapshot.text_vector(text, space);
}

}  // namespace

Json answer_info(const Snapshot& snapshot, const Arguments&) { return info_json(snapshot.info()); }

Json answer_word(const Snapshot& snapshot, const Arguments& arguments) {
  const WordInfo word = snapshot.word(arguments.text("word"));
  return {{"word", word.word}, {"lemma", word.lemma}, {"count", word.count}, {"articles", word.articles}};
}

Json answer_neighbors(const Snapshot& snapshot, const Arguments& arguments) {
  const auto words = snapshot.neighbors(arguments.text("word"), word_query(arguments));
  return {{"epoch", snapshot.epoch()}, {"results", results_json(words)}};
}

Json answer_similarity(const Snapshot& snapshot, const Arguments& arguments) {
  const WordSpace space = choice(arguments, "space", WordQuery().space);
  const float score = snapshot.similarity(arguments.text("a"), arguments.text("b"), space);
  return {{"epoch", snapshot.epoch()}, {"score", score}};
}

Json answer_analogy(const Snapshot& snapshot, const Arguments& arguments) {
  const auto words =
      snapshot.analogy(arguments.text("a"), arguments.text("b"), arguments.text("c"), word_query(arguments));
  return {{"epoch", snapshot.epoch()}, {"results", results_json(words)}};
}

Json answer_related(const Snapshot& snapshot, const Arguments& arguments) {
  const ArticleQuery query{.count = result_count(arguments),
                           .space = choice(arguments, "space", ArticleQuery().space),
                           .exact = arguments.flag("exact")};
  if (subject(arguments, {"title", "id", "text"}) == "text") {
    const auto articles = snapshot.related_to_text(arguments.text("text"), query);
    return {{"epoch", snapshot.epoch()}, {"title", nullptr}, {"results", results_json(articles)}};
  }
  const Related related = snapshot.related(article_name(arguments), query);
  return {{"epoch", snapshot.epoch()}, {"title", related.title}, {"results", results_json(related.results)}};
}

Json answer_concepts(const Snapshot& snapshot, const Arguments& arguments) {
  const WordSpace space = choice(arguments, "space", WordSpace::kEsa);
  const auto concepts = snapshot.concepts(arguments.text("text"), result_count(arguments), space);
  Json results = results_json(concepts);
  for (std::size_t i = 0; i < concepts.size(); ++i) results[i]["words"] = concepts[i].words;
  return {{"epoch", snapshot.epoch()}, {"title", nullptr}, {"results", std::move(results)}};
}

Json answer_substitute(const Snapshot& snapshot, const Arguments& arguments) {
  const SubstituteQuery query{.count = result_count(arguments),
                              .method = choice(arguments, "method", SubstituteQuery().method),
                              .pos = part_of_speech(arguments),
                              .lemma = arguments.has("lemma") ? arguments.text("lemma") : "",
                              .blocked = arguments.texts("block")};
  Json results = Json::array();
  for (const Substitute& substitute : snapshot.substitute(marked_sentence(arguments), query)) {
    results.push_back({{"word", substitute.word}, {"lemma", substitute.lemma}, {"score", substitute.score}});
  }
  return {{"epoch", snapshot.epoch()}, {"results", std::move(results)}};
}

Json answer_vector(const Snapshot& snapshot, const Arguments& arguments) {
  const std::vector<float> vector = vector_of(snapshot, arguments);
  return {{"epoch", snapshot.epoch()}, {"basis", snapshot.info().basis}, {"vector", vector}};
}

WordQuery word_query(const Arguments& arguments) {
  return {.count = result_count(arguments),
          .space = choice(arguments, "space", WordQuery().space),
          .pos = part_of_speech(arguments),
          .exact = arguments.flag("exact"),
          .blocked = arguments.texts("block")};
}

Json results_json(std::span<const ScoredWord> words) {
  Json results = Json::array();
  for (const ScoredWord& word : words) results.push_back({{"word", word.word}, {"score", word.score}});
  return results;
}

Json info_json(const Info& info) {
  Json json{{"articles", info.articles},     {"redirects", info.redirects},
            {"tokens", info.tokens},         {"words", info.words},
            {"links", info.links},           {"epoch", info.epoch},
            {"basis", info.basis},           {"fingerprint", info.fingerprint},
            {"settled", info.settled},       {"staleness", info.staleness},
            {"backlog", info.backlog},       {"language", info.language},
            {"dimensions", info.dimensions}, {"bytes", info.bytes}};
  if (const auto lag = lag_seconds(info)) {
    json["source_time"] = fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(*info.source_time)));
    json["lag_seconds"] = *lag;
  }
  return json;
}

std::optional<std::int64_t> lag_seconds(const Info& info) {
  if (!info.source_time) return std::nullopt;
  // The wiki's clock may be ahead of ours.
  return std::max<std::int64_t>(0, std::time(nullptr) - *info.source_time);
}

}  // namespace freshet::questions
