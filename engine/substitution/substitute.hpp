#pragma once

#include <span>
#include <string>
#include <vector>

#include "freshet/snapshot.hpp"

namespace freshet {

/// Scores the given lemmas as substitutes, by the query's method. Only their order means anything.
std::vector<float> score_substitutes(const Snapshot& snapshot, const MarkedText& sentence, const SubstituteQuery& query,
                                     std::span<const std::string> candidates);

}  // namespace freshet
