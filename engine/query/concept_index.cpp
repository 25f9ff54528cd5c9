#include "engine/query/concept_index.hpp"

#include <algorithm>
#include <cmath>

#include "operators/primitives/bytes.hpp"
#include "operators/tfidf.hpp"

namespace freshet {

ConceptIndex::ConceptIndex(const State& state, bool with_graph)
    : state_(state), with_graph_(with_graph), as_in_paper_(state.settings.preset == "esa") {}

ConceptVector ConceptIndex::of_word(WordId word) const {
  const WordEntry entry = state_.catalogue.word(word);
  const float idf = inverse_document_frequency(entry.articles, state_.totals.articles);
  const double rarity = static_cast<double>(state_.totals.tokens) / static_cast<double>(entry.count);
  ConceptVector vector;
  for (const Posting posting : state_.texts.postings(word)) {
    const auto lift = static_cast<float>(rarity * posting.count / posting.length);
    vector.push_back(
        {posting.article, as_in_paper_ ? term_weight(posting.count) * idf : std::log(std::max(lift, 1.0F))});
  }
  std::ranges::sort(vector, {}, &Concept::article);
  if (with_graph_) retrofit_concepts(vector, [this](ArticleId article) { return neighbours(article); });
  return vector;
}

float ConceptIndex::weight_in_text(Term term) const {
  if (as_in_paper_) return static_cast<float>(term.count);
  return term_weight(term.count) *
         inverse_document_frequency(state_.catalogue.word(term.word).articles, state_.totals.articles);
}

ConceptVector ConceptIndex::of_text(std::span<const Term> terms) const {
  constexpr std::size_t kMaxRememberedBytes = 64 << 20;
  std::string key(text_of(std::as_bytes(terms)));
  if (const auto known = texts_.find(key); known != texts_.end()) return known->second;
  ConceptVector vector = sum_of_words(terms);
  remembered_bytes_ += key.size() + std::span(vector).size_bytes();
  if (remembered_bytes_ <= kMaxRememberedBytes) texts_.emplace(std::move(key), vector);
  return vector;
}

ConceptVector ConceptIndex::sum_of_words(std::span<const Term> terms) const {
  ConceptVector sum;
  std::vector<Concept> waiting;
  for (const Term& term : terms) {
    const float weight = weight_in_text(term);
    for (const Concept entry : of_word(term.word)) waiting.push_back({entry.article, weight * entry.weight});
    // Summing on the way bounds the memory by the articles, however long the text.
    if (waiting.size() < sum.size() && &term != &terms.back()) continue;
    waiting.insert(waiting.end(), sum.begin(), sum.end());
    sum = summed(std::exchange(waiting, {}));
  }
  return sum;
}

std::span<const ArticleId> ConceptIndex::neighbours(ArticleId article) const {
  const auto [entry, is_new] = neighbours_.try_emplace(article);
  if (is_new) entry->second = state_.links().neighbours(article);
  return entry->second;
}

}  // namespace freshet
