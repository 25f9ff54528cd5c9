#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/store/state.hpp"
#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

/// The ranked method's candidates for one question, drawn from the store's lexicons and vectors.
class RankedCandidates {
 public:
  /// The state outlives this. At least `neighbors` come from the vectors, if there are that many.
  RankedCandidates(const State& state, Sentence sentence, Usage usage, std::size_t neighbors);
  RankedCandidates(const RankedCandidates&) = delete;

  /// With those that must not be offered.
  const Candidates& candidates() const { return candidates_; }
  Evidence evidence(const Candidate& candidate) const;

 private:
  CorpusWord look_up(std::string_view word) const;
  float dense_cosine(WordId word) const;
  void add_listed(const AttachedLexicon& lexicon);
  /// A lexicon may hold words that the corpus lacks, but their stems cannot be shown.
  std::optional<std::string> listed_lemma(std::string_view counted) const;
  void add_neighbors(std::size_t count);
  /// Says whether there was one to add.
  bool add(std::optional<std::string> lemma, Route route, float support);

  const State& state_;
  Lemmatizer lemmatizer_;
  wordnet::Senses dictionary_;
  VectorSpace vectors_;
  VectorSpace dense_;
  std::vector<float> dense_target_;
  Question question_;
  std::deque<std::string> texts_;  ///< Of the candidates that no table holds.
  Candidates candidates_;
};

}  // namespace freshet::substitution
