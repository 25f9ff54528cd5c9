#include "engine/substitution/ranked.hpp"

#include <algorithm>
#include <cmath>

#include "engine/language/built_in.hpp"
#include "engine/query/nearest.hpp"
#include "engine/substitution/reading.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet::substitution {
namespace {

/// Words fetched for each neighbour wanted, since many are of another part of speech.
constexpr std::size_t kNeighborSurplus = 2;

}  // namespace

RankedCandidates::RankedCandidates(const State& state, Sentence sentence, Usage usage, std::size_t neighbors)
    : state_(state),
      lemmatizer_(state.lemmatizer()),
      dictionary_(built_in_senses(lemmatizer_)),
      vectors_(state.views.words(WordSpace::kRetrofit)),
      dense_(state.views.words(WordSpace::kDense)),
      dense_target_(state.views.width()),
      question_{.sentence = std::move(sentence),
                .usage = std::move(usage),
                .target = std::vector<float>(state.views.width()),
                .context = std::vector<float>(state.views.width()),
                .look_up = [this](std::string_view word) { return look_up(word); },
                .dense_cosine = [this](WordId word) { return dense_cosine(word); }} {
  const auto target = find_lemma(state, lemmatizer_, question_.usage.lemma);
  for (const auto& [word, weight] : context_words(state, question_.sentence, WordSpace::kRetrofit)) {
    if (word == target) continue;
    question_.clues.push_back({state.catalogue.words().text(word), weight});
    if (const auto vector = vectors_.find(raw(word))) add_scaled(vector->unit, weight, question_.context);
  }
  normalize(question_.context);
  const auto own = target ? vectors_.find(raw(*target)) : std::nullopt;
  if (own) add_scaled(own->unit, 1, question_.target);
  if (const auto dense = own ? dense_.find(raw(*target)) : std::nullopt) add_scaled(dense->unit, 1, dense_target_);

  for (const AttachedLexicon& lexicon : state.lexicons) {
    if (const Bytes senses = lexicon.senses(); !senses.empty()) {
      propose_from_senses(wordnet::Senses(senses), question_, candidates_);
    } else {
      add_listed(lexicon);
    }
  }
  if (own) add_neighbors(neighbors);
}

Evidence RankedCandidates::evidence(const Candidate& candidate) const {
  return gather_evidence(candidate, question_, dictionary_, state_.totals.tokens);
}

CorpusWord RankedCandidates::look_up(std::string_view word) const {
  const auto id = find_lemma(state_, lemmatizer_, word);
  if (!id) {  // A stop word, such as "very", is no word of the store but is counted as a form.
    const auto form = state_.catalogue.forms().find(word);
    return {.count = form ? state_.catalogue.form(*form).count : 0};
  }
  const auto vector = vectors_.find(raw(*id));
  return {state_.catalogue.word(*id).count, vector ? vector->unit : UnitVector(), *id};
}

float RankedCandidates::dense_cosine(WordId word) const {
  const auto vector = dense_.find(raw(word));
  return vector ? dot(dense_target_, vector->unit) : 0;
}

void RankedCandidates::add_listed(const AttachedLexicon& lexicon) {
  const Lexicon graph = lexicon.graph();
  auto node = lemmatizer_.stems() ? std::nullopt : graph.find(question_.usage.lemma);
  if (!node) node = graph.find(lemmatizer_.lemma(question_.usage.lemma));
  if (!node) return;
  float squares = 0;
  for (const Lexicon::Edge edge : graph.edges(*node)) squares += edge.weight * edge.weight;
  for (const Lexicon::Edge edge : graph.edges(*node)) {
    add(listed_lemma(graph.lemma(edge.node)), Route::kListed, lexicon.weight * edge.weight / std::sqrt(squares));
  }
}

std::optional<std::string> RankedCandidates::listed_lemma(std::string_view counted) const {
  if (!lemmatizer_.stems()) return lemma_as(lemmatizer_, counted, question_.usage.pos);
  const auto word = state_.catalogue.words().find(counted);
  return word ? offered_lemma(state_, lemmatizer_, *word, question_.usage.pos) : std::nullopt;
}

void RankedCandidates::add_neighbors(std::size_t count) {
  for (const Match match : nearest(vectors_, question_.target, {.count = count * kNeighborSurplus, .rough = true})) {
    const bool added =
        add(offered_lemma(state_, lemmatizer_, WordId{match.id}, question_.usage.pos), Route::kNeighbor, 1);
    if (added && --count == 0) return;
  }
}

bool RankedCandidates::add(std::optional<std::string> lemma, Route route, float support) {
  if (lemma) candidates_.add(texts_.emplace_back(std::move(*lemma)), route, support);
  return lemma.has_value();
}

}  // namespace freshet::substitution
