#include "operators/retrofit.hpp"

#include <cmath>

#include "operators/algebra/kernels.hpp"

namespace freshet {

std::size_t IncrementalRetrofit::update(std::uint32_t node) {
  if (!vectors_->has(node)) return 1;
  const Pulls pulls = graph_->pulls(node);
  const float share = pulls.own_share();
  std::vector<float> vector(vectors_->width());
  vectors_->add_observed(node, share, vector);
  for (const Pull& edge : pulls.edges) vectors_->add_current(edge.node, share * edge.weight, vector);

  std::vector<float> change = vector;
  vectors_->add_current(node, -1, change);
  vectors_->set_current(node, vector, pulls.degree);
  disturb(node, std::sqrt(dot(change, change)));
  return 1 + pulls.edges.size();
}

void IncrementalRetrofit::disturb(std::uint32_t node, float distance) {
  if (distance < tolerance_) return;
  for (const Pull& edge : graph_->dependents(node)) worklist_->raise(edge.node, distance * edge.weight, tolerance_);
}

void IncrementalRetrofit::relax(std::size_t edges) {
  for (std::size_t read = 0; read < edges && !worklist_->queue().empty();) read += update(worklist_->take());
}

}  // namespace freshet
