// A Snapshot's questions about its store and its words.

#include "freshet/snapshot.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/query/articles.hpp"
#include "engine/query/word_model.hpp"
#include "engine/query/words.hpp"
#include "engine/store/manifest.hpp"
#include "engine/store/occurrences.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

struct Addend {
  std::string_view word;
  float sign;
};

// The words nearest to a sum of unit vectors, but for those in the sum.
std::vector<ScoredWord> words_near(const State& state, std::initializer_list<Addend> addends, const WordQuery& query) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  if (query.pos && !lemmatizer.knows_parts_of_speech()) {
    throw UsageError("this store knows no parts of speech; they come with English, or with --lemmas FILE");
  }
  const auto model = word_model(state, query.space);
  std::set<std::optional<WordId>> left_out;
  for (const std::string& word : query.blocked) left_out.insert(find_word(state, word));
  std::vector<float> direction;
  for (const auto& [written, sign] : addends) {
    const Term term{require_frequent_word(state, written), 1};
    left_out.insert(term.word);
    const std::vector<float> vector = model->vector({&term, 1});
    direction.resize(vector.size());
    add_scaled(vector, sign * inverse_length(vector), direction);
  }
  normalize(direction);

  const auto accepts = [&](std::uint32_t id) {
    const WordId word{id};
    return !left_out.contains(word) &&
           (!query.pos || lemmatizer.can_be(state.catalogue.words().text(word), *query.pos));
  };
  std::vector<ScoredWord> results;
  for (const Match match : model->nearest(direction, {query.count, query.exact, accepts})) {
    results.push_back({display_word(state, WordId{match.id}), match.score});
  }
  std::ranges::sort(results, [](const ScoredWord& a, const ScoredWord& b) {
    return std::tie(b.score, a.word) < std::tie(a.score, b.word);
  });
  return results;
}

double staleness_of(const State& state) {
  const std::uint64_t changed = state.views.freshness().tokens_changed;
  return changed == 0 ? 0 : static_cast<double>(changed) / static_cast<double>(std::max(changed, state.totals.tokens));
}

}  // namespace

Snapshot Snapshot::open(const std::filesystem::path& folder) { return Snapshot(read_manifest(folder)); }
Snapshot Snapshot::latest() const { return Snapshot(read_manifest(state_->folder, state_)); }
std::uint64_t Snapshot::epoch() const noexcept { return raw(state_->epoch); }

Info Snapshot::info() const {
  const State& state = *state_;
  const Freshness& freshness = state.views.freshness();
  Info info{.articles = state.totals.articles,
            .redirects = state.totals.redirects,
            .tokens = state.totals.tokens,
            .words = state.totals.words,
            .links = state.totals.links,
            .epoch = epoch(),
            .basis = raw(freshness.basis),
            .fingerprint = state.fingerprint().hex(),
            .settled = freshness.settled,
            .staleness = staleness_of(state),
            .backlog = freshness.backlog,
            .language = state.settings.language,
            .dimensions = state.settings.dimensions,
            .words_only = state.format == 1 ? state.totals.articles : state.totals.words_only};
  if (const auto time = state.bookmarks.find(kSourceTimeBookmark); time != state.bookmarks.end()) {
    info.source_time = std::stoll(time->second);
  }
  for (const SharedFile& file : state.files()) info.bytes += file->name().bytes;
  return info;
}

std::vector<LexiconInfo> Snapshot::lexicons() const {
  std::vector<LexiconInfo> infos;
  for (const AttachedLexicon& lexicon : state_->lexicons) {
    infos.push_back({lexicon.name, lexicon.weight, lexicon.graph().size(), lexicon.graph().edge_count()});
  }
  return infos;
}

std::vector<std::string> Snapshot::common_words(std::size_t count) const {
  std::set<std::pair<std::uint64_t, WordId>, std::greater<>> best;
  state_->catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    if (best.size() == count && (count == 0 || entry.count <= best.rbegin()->first)) return;
    best.emplace(entry.count, word);
    if (best.size() > count) best.erase(std::prev(best.end()));
  });
  std::vector<std::string> words;
  for (const auto& entry : best) words.push_back(display_word(*state_, entry.second));
  return words;
}

StoredArticle Snapshot::show(const ArticleName& article) const {
  const Catalogue& catalogue = state_->catalogue;
  const ArticleId id = require_article(*state_, article);
  const Record record = catalogue.record(id).value();
  const auto texts_of = [](const auto& dictionary, auto ids) {
    std::vector<std::string> texts;
    for (const auto each : ids) texts.emplace_back(dictionary.text(each));
    std::ranges::sort(texts);
    return texts;
  };
  return {.id = std::string(catalogue.given_id(id)),
          .title = std::string(catalogue.title_of(record)),
          .revision = record.revision,
          .text = text_of(*state_, record.text),
          .tags = texts_of(catalogue.tags(), catalogue.tags_of(id)),
          .links_out = texts_of(catalogue.titles(), catalogue.links(id)),
          .words_only = state_->is_words_only(record)};
}

WordInfo Snapshot::word(std::string_view word) const {
  if (const std::optional<WordId> minor = find_minor(*state_, word)) {
    const WordEntry entry = state_->catalogue.minor(*minor);
    return {std::string(word), std::string(state_->catalogue.words().text(*minor).substr(1)), entry.count,
            entry.articles};
  }
  const WordId id = require_word(*state_, word);
  const WordEntry entry = state_->catalogue.word(id);
  const std::string_view lemma = state_->catalogue.words().text(id);
  return {std::string(word), state_->lemmatizer().spelling(lemma, written_forms(*state_, id)), entry.count,
          entry.articles};
}

std::vector<ScoredWord> Snapshot::neighbors(std::string_view word, const WordQuery& query) const {
  return words_near(*state_, {{word, 1}}, query);
}

std::vector<ScoredWord> Snapshot::analogy(std::string_view a, std::string_view b, std::string_view c,
                                          const WordQuery& query) const {
  return words_near(*state_, {{a, -1}, {b, 1}, {c, 1}}, query);
}

float Snapshot::similarity(std::string_view a, std::string_view b, WordSpace space) const {
  const auto model = word_model(*state_, space);
  const std::vector<Term> first = require_terms(*state_, a);
  return model->similarity(first, require_terms(*state_, b));
}

std::vector<float> Snapshot::text_vector(std::string_view text, WordSpace space) const {
  return word_model(*state_, space)->vector(require_terms(*state_, text));
}

}  // namespace freshet
