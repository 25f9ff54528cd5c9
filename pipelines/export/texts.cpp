#include "pipelines/export/texts.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/language/built_in.hpp"
#include "engine/query/nearest.hpp"
#include "engine/query/words.hpp"
#include "pipelines/export/labels.hpp"

namespace freshet::exports {
namespace {

/// Empty for a stop word or a removed one.
std::string token_of(const State& state, FormId form) {
  const WordId word = state.catalogue.form(form).word;
  return word == kNo<WordId> || state.catalogue.word(word).count == 0 ? "" : display_word(state, word);
}

/// Calls `make` once for each id.
template <Identifier Id>
auto remembered(const State& state, std::size_t ids, std::string (*make)(const State&, Id)) {
  return [&state, make, known = std::vector<std::optional<std::string>>(ids)](Id id) mutable -> const std::string& {
    std::optional<std::string>& text = known[raw(id)];
    if (!text) text = make(state, id);
    return *text;
  };
}

std::string escaped(std::string_view word) {
  std::string text;
  for (const char c : word) {
    if (c == ',' || c == '=' || c == '\\' || (c == '#' && text.empty())) text += '\\';
    text += c;
  }
  return text;
}

/// For each of the words, the places of its nearest among them.
std::vector<std::vector<std::size_t>> nearest_among(const State& state, std::span<const WordId> words,
                                                    const ExportOptions& options) {
  std::vector<std::size_t> place_of(state.catalogue.words().size(), words.size());
  for (std::size_t place = 0; place < words.size(); ++place) place_of[raw(words[place])] = place;

  const VectorSpace space = state.views.words(options.word_space);
  std::vector<std::vector<std::size_t>> lists(words.size());
  tbb::parallel_for(std::size_t{0}, words.size(), [&](std::size_t place) {
    const std::optional<StoredVector> vector = space.find(raw(words[place]));
    if (!vector) return;
    const auto accepts = [&](std::uint32_t id) { return place_of[id] != place && place_of[id] < words.size(); };
    const std::vector<float> query = vector->floats(state.settings.dimensions);
    for (const Match match : nearest(space, query, {.count = options.nearest, .accepts = accepts})) {
      if (match.score >= options.min_score) lists[place].push_back(place_of[match.id]);
    }
  });
  return lists;
}

}  // namespace

std::size_t write_tokens(const State& state, vectors::OutputFile& file) {
  auto token = remembered(state, state.catalogue.forms().size(), token_of);
  state.catalogue.for_each_record([&](ArticleId, const Record& record) {
    if (!record.is_article()) return;
    std::string line;
    for (const FormId form : state.texts.forms(record.text)) {
      if (state.texts.form_table().kind(form) != FormKind::kContent || token(form).empty()) continue;
      line.append(line.empty() ? "" : " ").append(token(form));
    }
    file.write(line + '\n');
  });
  return state.totals.articles;
}

std::size_t write_graph(const State& state, vectors::OutputFile& file) {
  auto name = remembered(state, state.catalogue.keys().size(), graph_label);
  std::size_t lines = 0;
  state.catalogue.for_each_record([&](ArticleId article, const Record& record) {
    const std::vector<ArticleId> targets =
        record.is_article() ? state.links().targets(article) : std::vector<ArticleId>();
    if (targets.empty()) return;
    std::string line = name(article);
    for (const ArticleId target : targets) line.append("\t").append(name(target));
    file.write(line + '\n');
    ++lines;
  });
  return lines;
}

std::size_t write_synonyms(const State& state, vectors::OutputFile& file, const ExportOptions& options) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  const wordnet::Senses senses = built_in_senses(lemmatizer);
  std::vector<WordId> words = vocabulary(state, options.blocked);
  std::erase_if(words, [&](WordId word) { return senses.is_offensive(display_word(state, word)); });
  const auto lists = nearest_among(state, words, options);

  std::size_t lines = 0;
  for (std::size_t place = 0; place < words.size(); ++place) {
    for (const std::size_t other : lists[place]) {
      if (other < place || std::ranges::count(lists[other], place) == 0) continue;
      const std::string a = display_word(state, words[place]);
      const std::string b = display_word(state, words[other]);
      if (are_antonyms(lemmatizer, a, b) || are_antonyms(lemmatizer, b, a)) continue;
      file.write(escaped(a) + ", " + escaped(b) + '\n');
      ++lines;
    }
  }
  return lines;
}

}  // namespace freshet::exports
