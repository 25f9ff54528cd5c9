#pragma once

// Written by bench/substitution/fit_ranker.cpp, from the trial set of SemEval-2007 task 10.

#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

inline constexpr Ranker kFittedRanker{.route_weights = {150, 120, 200, 160, 40, 40, 40, 200, 20, 40, 100, 1},
                                      .support_weight = 1,
                                      .trait_weights = {1.5, 2, 0.15, 0.1, 0.4, 0.2, 0.2, 0, 0, 0.5, -1, 0}};

}  // namespace freshet::substitution
