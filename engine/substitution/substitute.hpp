#pragma once

#include <span>
#include <string>
#include <vector>

#include "freshet/snapshot.hpp"
#include "operators/substitution/ranker.hpp"

namespace freshet {

/// Scores the given lemmas as substitutes, by the query's method. Only their order means anything.
std::vector<float> score_substitutes(const Snapshot& snapshot, const MarkedText& sentence, const SubstituteQuery& query,
                                     std::span<const std::string> candidates);

struct DescribedSubstitute {
  std::string lemma;
  substitution::Evidence evidence;
};

/// All that the ranked method would choose from, before it is ranked: what the ranker is fitted on.
std::vector<DescribedSubstitute> describe_substitutes(const Snapshot& snapshot, const MarkedText& sentence,
                                                      const SubstituteQuery& query);

}  // namespace freshet
