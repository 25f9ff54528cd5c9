#include "engine/similarity/concept_index.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "engine/reader/corrector.hpp"
#include "engine/reader/tags.hpp"
#include "operators/tfidf.hpp"

namespace freshet {

ConceptIndex::ConceptIndex(const Reader& reader, bool with_graph, bool exact)
    : reader_(reader),
      with_graph_(with_graph && reader.articles.link_count() > 0),
      exact_(exact),
      as_in_paper_(reader.settings.preset == "esa") {}

// A word's weight in a text.
struct ConceptIndex::Weigher {
  Weigher(const ConceptIndex& index, WordId word)
      : as_in_paper(index.as_in_paper_),
        idf(index.reader_.vocabulary.idf(word)),
        log_rarity(std::log(static_cast<float>(index.reader_.vocabulary.tokens()) /
                            static_cast<float>(index.reader_.vocabulary.count(word)))) {}

  // The PMI is ln(count ÷ length) + ln(rarity), and term_weight() is 1 + ln(count).
  float operator()(std::uint32_t count, float log_length) const {
    return as_in_paper ? term_weight(count) * idf : std::max(term_weight(count) - 1 - log_length + log_rarity, 0.0F);
  }

  bool as_in_paper;
  float idf;
  float log_rarity;
};

// Calls visit(row, weight, the leaf's norms) for each live text of the leaf that has the word.
template <class Visit>
void ConceptIndex::for_each_concept(const Leaf& leaf, WordId word, const Weigher& weigh, Visit visit) const {
  const std::optional<PostingReader> postings = leaf.postings(word);
  if (!postings) return;
  const auto norms = leaf.norms();
  for (PostingReader list = *postings; list.next();) {
    if (leaf.is_live(list.row())) visit(list.row(), weigh(list.count(), norms->log_lengths[list.row()]), *norms);
  }
}

ConceptVector ConceptIndex::of_word(WordId word) const {
  const Weigher weigh(*this, word);
  ConceptVector vector(reader_.vocabulary.counts(word).articles);
  auto next = vector.begin();
  for (const Leaf& leaf : reader_.corpus.leaves()) {
    for_each_concept(leaf, word, weigh, [&](std::uint32_t row, float weight, const TextNorms& norms) {
      *next++ = {leaf.first() + row, norms.articles[row], weight};
    });
  }
  if (with_graph_) retrofit(vector);
  return vector;
}

void ConceptIndex::retrofit(ConceptVector& vector) const {
  // Following an article's links takes tens of microseconds, which a question can afford for a few thousand articles.
  constexpr std::uint64_t kMostArticlesInFull = 8192;
  constexpr std::size_t kStrongestConcepts = 32;
  const bool in_full = exact_ || reader_.articles.count() <= kMostArticlesInFull;
  const TieOrder precedes = reader_.articles.order();
  Top strongest(in_full ? vector.size() : kStrongestConcepts, [&](std::uint32_t a, std::uint32_t b) {
    return in_full ? a < b : precedes(raw(vector[a].article), raw(vector[b].article));
  });
  for (std::uint32_t place = 0; place < vector.size(); ++place) {
    if (vector[place].weight >= strongest.bar()) strongest.offer({place, vector[place].weight});
  }
  retrofit_concepts(vector, std::move(strongest).take(), [this](ArticleId id) { return neighbours(id); });
}

float ConceptIndex::weight_in_text(Term term) const {
  return as_in_paper_ ? static_cast<float>(term.count) : term_weight(term.count) * reader_.vocabulary.idf(term.word);
}

ConceptVector ConceptIndex::of_text(std::span<const Term> terms) const {
  constexpr std::size_t kWordsAtOnce = 8;
  if (terms.size() == 1) {
    ConceptVector vector = of_word(terms[0].word);
    const float weight = weight_in_text(terms[0]);
    for (Concept& entry : vector) entry.weight *= weight;
    return vector;
  }
  // Either way the words are added in order, so that the sums do not depend on the threads.
  std::vector<float> sums(reader_.corpus.size());
  if (with_graph_) {
    for (; !terms.empty(); terms = terms.subspan(std::min(terms.size(), kWordsAtOnce))) {
      std::vector<ConceptVector> words(std::min(terms.size(), kWordsAtOnce));
      reader_.for_each(words.size(), 1, [&](std::size_t i) { words[i] = of_text(terms.subspan(i, 1)); });
      for (const Concept entry : words | std::views::join) sums[entry.text] += entry.weight;
    }
  } else {
    reader_.for_each(reader_.corpus.leaves().size(), 1, [&](std::size_t place) {
      const Leaf& leaf = reader_.corpus.leaves()[place];
      for (const Term term : terms) {
        reader_.check_stop();
        const auto add = [&, share = weight_in_text(term)](std::uint32_t row, float weight, const TextNorms&) {
          sums[leaf.first() + row] += share * weight;
        };
        for_each_concept(leaf, term.word, Weigher(*this, term.word), add);
      }
    });
  }
  ConceptVector vector;
  vector.reserve(sums.size() - static_cast<std::size_t>(std::ranges::count(sums, 0.0F)));
  for (const Leaf& leaf : reader_.corpus.leaves()) {
    const auto norms = leaf.norms();
    for (std::uint32_t row = 0, text = leaf.first(); row < leaf.size(); ++row, ++text) {
      if (sums[text] != 0) vector.push_back({text, norms->articles[row], sums[text]});
    }
  }
  return vector;
}

std::vector<Match> ConceptIndex::words_behind(std::uint32_t text, std::span<const Term> terms,
                                              std::size_t count) const {
  const float log_length = std::log(static_cast<float>(reader_.articles.length(reader_.corpus.article_of(text))));
  const auto by_word = [](Term term) { return term.word; };
  std::vector<Term> own = reader_.corpus.terms(text);
  std::ranges::sort(own, {}, by_word);
  Top top(count, reader_.vocabulary.order());
  for (const Term term : terms) {
    const auto shared = std::ranges::lower_bound(own, term.word, {}, by_word);
    if (shared == own.end() || shared->word != term.word) continue;
    const float weight = weight_in_text(term) * Weigher(*this, term.word)(shared->count, log_length);
    if (weight > 0) top.offer({raw(term.word), weight});
  }
  return std::move(top).take();
}

std::span<const ArticleId> ConceptIndex::neighbours(ArticleId article) const {
  reader_.check_stop();
  std::unique_lock lock(mutex_);
  if (const auto known = neighbours_.find(article); known != neighbours_.end()) return known->second;
  lock.unlock();
  std::vector<ArticleId> linked = reader_.articles.linked(article);
  lock.lock();
  return neighbours_.try_emplace(article, std::move(linked)).first->second;
}

std::vector<ScoredArticle> Snapshot::concepts(std::string_view text, std::size_t count, WordSpace space,
                                              const std::vector<std::string>& tags,
                                              const std::vector<std::string>& any_tags) const {
  constexpr std::size_t kWordsPerConcept = 5;  // As many as explain one at a glance.
  if (space != WordSpace::kEsa && space != WordSpace::kEsaGraph) {
    throw UsageError("concepts are those of the space esa or esa-graph");
  }
  const Reader reader(*this);
  const std::vector<Term> terms = require_terms(reader, text);
  const ConceptIndex index(reader, space == WordSpace::kEsaGraph, /*exact=*/false);
  const ConceptVector vector = index.of_text(terms);

  // The score of a concept is its component in the text's unit vector.
  const auto unit = static_cast<float>(inverse_centred_length(vector, 0));
  const auto tagged = TagFilter(reader, tags, any_tags).articles(reader.corpus.size());
  Top top(count, reader.corpus.order());
  for (const auto [number, article, weight] : vector) {
    if (weight <= 0 || unit * weight < top.bar()) continue;
    if (!tagged || std::ranges::binary_search(*tagged, raw(article))) top.offer({number, unit * weight});
  }
  std::unordered_map<WordId, std::string_view> written;
  for (const DistinctToken& token : reader.vocabulary.read(text)) {
    if (token.found.kind == Lookup::kWord) written.try_emplace(token.found.word, token.text);
  }
  std::vector<ScoredArticle> results;
  for (const auto [number, score] : std::move(top).take()) {
    reader.check_stop();
    results.push_back(reader.articles.describe({raw(reader.corpus.article_of(number)), score}));
    for (const Match word : index.words_behind(number, terms, kWordsPerConcept)) {
      results.back().words.emplace_back(written[WordId{word.id}]);
    }
  }
  return results;
}

}  // namespace freshet
