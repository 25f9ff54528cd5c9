#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/substitution/target_vectors.hpp"

namespace freshet::substitution {

/// A proposal, with what the corpus has of it.
struct Candidate {
  Proposal proposal;
  std::optional<WordId> word;
  std::uint64_t count = 0;
  UnitVector vector;
  UnitVector dense;
  float rough_score = 0;
  std::string form;  ///< As it would stand in the sentence.
};

/// The hundreds of lemmas that the store's lexicons and vectors propose for a target.
class CandidatePool {
 public:
  /// Both must outlive it. It has at least `count` neighbours of a target that has a vector.
  CandidatePool(const Request& request, const TargetVectors& vectors, std::size_t count);
  CandidatePool(const CandidatePool&) = delete;

  /// The candidates with the best rough_score() that may be offered, best first.
  std::vector<Candidate> shortlist(std::size_t count) const;
  /// The candidate for any lemma, proposed or not.
  Candidate candidate(std::string_view lemma) const;
  /// Whether a lexicon without senses has the target.
  bool is_in_word_list() const { return is_in_word_list_; }

 private:
  void add_from_lexicons();
  void add_word_list(const OpenLexicon& lexicon);
  std::vector<std::string> nearest_lemmas(std::span<const float> query, std::size_t count) const;
  void add_phrases(std::span<const float> query);
  void add(std::optional<std::string> lemma, Source source, float support);
  Candidate look_up(const Proposal& proposal) const;
  bool inflect(Candidate& candidate) const;

  const Request& request_;
  const TargetVectors& vectors_;
  Proposals proposals_;
  std::deque<std::string> texts_;                            // The lemmas of the proposals that no table holds.
  std::map<std::string, PhraseEntry, std::less<>> phrases_;  // The proposals that are phrase entries, by lemma.
  std::vector<WordId> pieces_;                               // Words of those phrases and of the target: no answers.
  bool is_in_word_list_ = false;
};

}  // namespace freshet::substitution
