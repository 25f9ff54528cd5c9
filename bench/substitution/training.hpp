#pragma once

#include <span>
#include <vector>

#include "operators/substitution/ranker.hpp"

namespace freshet::substitution {

/// The candidates for one sentence.
struct Example {
  std::vector<Evidence> evidence;
  std::vector<double> credit;  ///< For each, the share of the annotators' responses that named it.
};

/// The ranker under which the annotators' responses are likeliest, with a penalty on large weights.
Ranker train(std::span<const Example> examples);

}  // namespace freshet::substitution
