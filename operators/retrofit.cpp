#include "operators/retrofit.hpp"

#include <cmath>

#include "operators/algebra/kernels.hpp"

namespace freshet {

void retrofit_all(const RetrofitGraph& graph, const NodeIndex& nodes, std::size_t sweeps, RetrofitMatrices vectors,
                  Arena& arena, const Parallel& parallel) {
  const std::size_t block_rows = std::max<std::size_t>(nodes.size() / 256, 256);
  const std::span<RetrofitOutcome> outcomes = vectors.outcomes;
  const std::span<float> own = arena.array<float>(nodes.size());
  const Matrix<Half> spare = arena.matrix<Half>(nodes.size(), vectors.units.columns);
  std::vector<SparseMatrix> blocks(nodes.size() / block_rows + 1);
  parallel(nodes.size(), block_rows, [&](std::size_t begin, std::size_t end) {
    OwnedSparseMatrix block;
    for (std::size_t row = begin; row < end; ++row) {
      const Pulls pulls = graph.pulls(nodes.ids()[row]);
      own[row] = pulls.own_share();
      outcomes[row].degree = pulls.degree;
      if (pulls.edges.size() > block.columns.capacity()) {  // Doubling would leave a hub twice what it needs.
        block.columns.reserve(block.columns.size() + pulls.edges.size());
        block.weights.reserve(block.columns.capacity());
      }
      for (const Pull& edge : pulls.edges) block.add(nodes.row_of(edge.node).value(), own[row] * edge.weight);
      block.end_row();
    }
    blocks[begin / block_rows] = {arena.copy(block.offsets), {arena.copy(block.columns), arena.copy(block.weights)}};
  });

  Matrix<const Half> from = vectors.observed;
  for (std::size_t left = sweeps; left > 0; --left) {
    const Matrix<Half> to = left % 2 == 1 ? vectors.units : spare;
    parallel(nodes.size(), block_rows, [&](std::size_t begin, std::size_t end) {
      const RetrofitSystem system{own.subspan(begin), blocks[begin / block_rows]};
      retrofit_sweep(system, vectors.observed.slice(begin, end), from, to.slice(begin, end), 0, end - begin);
    });
    from = to.view();
  }

  parallel(nodes.size(), block_rows, [&](std::size_t begin, std::size_t end) {
    std::vector<float> vector(from.columns);
    for (std::size_t row = begin; row < end; ++row) {
      std::ranges::fill(vector, 0.0F);
      // Words that pull on each other swap places at each sweep. The mean of the last two cancels that swing.
      add_scaled(vectors.units.row(row), 0.5F, vector);
      add_scaled(spare.row(row), 0.5F, vector);
      outcomes[row].length = std::sqrt(dot(vector, vector));
      scale(vector, inverse_length(vector), vectors.units.row(row));
    }
  });
}

std::size_t IncrementalRetrofit::update(std::uint32_t node) {
  if (!vectors_->has(node)) return 1;
  const Pulls pulls = graph_->pulls(node);
  const float share = pulls.own_share();
  std::vector<float> vector(vectors_->width());
  vectors_->add_observed(node, share, vector);
  for (const Pull& edge : pulls.edges) vectors_->add_current(edge.node, share * edge.weight, vector);

  std::vector<float> change = vector;
  vectors_->add_current(node, -1, change);
  // Were rounding taken for a move, updates could set each other off for good.
  const float rounding = vectors_->rounding(node);
  vectors_->set_current(node, vector, pulls.degree);
  ++updates_;
  disturb(node, std::sqrt(std::max(dot(change, change) - rounding * rounding, 0.0F)));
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
