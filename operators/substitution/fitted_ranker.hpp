#pragma once

// Written by bench/substitution/fit_ranker.cpp, from the trial set of SemEval-2007 task 10.

#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

inline constexpr Ranker kFittedRanker{
    .route_weights = {27.605, 21.637, 26.070, 34.223, 8.087, 19.371, 46.767, 16.104, 11.345, 14.972, 36.481, 2.534},
    .support_weight = 1.252,
    .trait_weights = {1.654, 0.729, 3.480, 0.034, 0.168, 0.383, -0.011, -0.302, -1.811, 0.363}};

}  // namespace freshet::substitution
