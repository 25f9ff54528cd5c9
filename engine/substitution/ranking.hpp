#pragma once

#include <string>
#include <vector>

#include "engine/substitution/candidate_pool.hpp"
#include "engine/substitution/collocation.hpp"
#include "engine/substitution/word_order.hpp"
#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

struct RankedLemma {
  std::string_view lemma;
  std::string form;  ///< As it would stand in the sentence.
  UnitVector vector;
  Features features;
  float probability = 0;
};

/// The ranked method at work on one question. A formula shortlists the pool's candidates, the first ranker scores
/// those, and the second scores the best again, by the corpus's counts too.
class Ranking {
 public:
  /// The request outlives this. The shortlist has room for `count` answers.
  Ranking(const Request& request, std::size_t count);

  /// The shortlist, without the features of word order and collocation.
  std::vector<RankedLemma> shortlist() const;
  /// Adds the features of word order and collocation, which is most of the work.
  void add_counts(std::span<RankedLemma> lemmas) const;
  /// The shortlist, likeliest first.
  std::vector<RankedLemma> ranked() const;
  /// The log odds of any lemmas.
  std::vector<float> scores(std::span<const std::string> lemmas) const;

 private:
  std::vector<float> consensus(UnitVector Candidate::*vector) const;
  Features describe(const Candidate& candidate) const;
  RankedLemma entry_of(const Candidate& candidate) const;
  const Ranker& ranker() const { return request_.has_senses ? kRankerWithSenses : kRankerWithoutSenses; }

  // Each is made from those above it.
  const Request& request_;
  const TargetVectors vectors_;
  const CandidatePool pool_;
  const std::vector<Candidate> shortlist_;
  const std::vector<float> consensus_;
  const std::vector<float> dense_consensus_;
  const WordOrder order_;
  const Collocation collocation_;
};

}  // namespace freshet::substitution
