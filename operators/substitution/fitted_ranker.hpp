#pragma once

// Written by bench/substitution/fit_ranker.cpp, from the trial set of SemEval-2007 task 10.

#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

inline constexpr Ranker kFittedRanker{.route_weights = {38.114, 30.543, 44.688, 49.860, 4.853, 29.141, 3.044, 98.961,
                                                        27.204, 10.806, 8.197, 55.572, 2.753},
                                      .support_weight = 1.097,
                                      .trait_weights = {1.969, 3.179, 0.186, 0.163, 0.472, 0.167, 0.010, -0.754, 0.086,
                                                        -0.699, -3.032, 0.398, 0.790, -0.583, 0.289}};

}  // namespace freshet::substitution
