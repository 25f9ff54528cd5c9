#pragma once

#include <vector>

#include "engine/views/node_vectors.hpp"
#include "operators/primitives/parallel.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// Retrofitted vectors, with the parts of a VectorHeader for each row.
struct Retrofitted {
  NodeVectors units;
  std::vector<float> lengths;
  std::vector<float> degrees;
};

/// Retrofits all nodes at once, so that no result depends on their order. They include all that the graph names.
/// Takes at least two sweeps.
Retrofitted retrofit_all(const NodeVectors& observed, const RetrofitGraph& graph, std::size_t sweeps,
                         Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
