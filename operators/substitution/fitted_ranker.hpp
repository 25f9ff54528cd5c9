#pragma once

// Written by bench/substitution/fit_ranker.cpp, from the trial set of SemEval-2007 task 10.

#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

inline constexpr Ranker kFittedRanker{
    .route_weights = {29.182, 25.079, 29.952, 39.173, 8.928, 21.142, 5.898, 52.335, 17.458, 12.547, 17.272, 39.558,
                      2.577},
    .support_weight = 1.212,
    .trait_weights = {1.676, 0.917, 3.467, 0.021, 0.154, 0.406, -0.003, -0.282, -1.885, 0.406}};

}  // namespace freshet::substitution
