#include "engine/views/solver.hpp"

#include <cmath>

#include "engine/views/shelf.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

Retrofitted retrofit_all(const NodeVectors& observed, const RetrofitGraph& graph, std::size_t sweeps,
                         Workspace& workspace, const Parallel& parallel) {
  const std::span<const std::uint32_t> ids = observed.ids();
  const std::size_t width = observed.matrix().columns;
  const std::size_t block_rows = std::max<std::size_t>(ids.size() / 256, 256);
  Retrofitted result{
      {{ids.begin(), ids.end()}, width, workspace}, std::vector<float>(ids.size()), std::vector<float>(ids.size())};

  Shelf shelf(workspace);
  std::vector<float> own(ids.size());
  std::vector<SparseMatrix> blocks(ids.size() / block_rows + 1);
  parallel(ids.size(), block_rows, [&](std::size_t begin, std::size_t end) {
    OwnedSparseMatrix block;
    for (std::size_t row = begin; row < end; ++row) {
      const Pulls pulls = graph.pulls(ids[row]);
      own[row] = pulls.own_share();
      result.degrees[row] = pulls.degree;
      for (const Pull& edge : pulls.edges) block.add(observed.row_of(edge.node).value(), own[row] * edge.weight);
      block.end_row();
    }
    blocks[begin / block_rows] = shelf.keep(block);
  });

  const auto scratch = workspace.scratch<Half>(ids.size() * width);
  const Matrix<Half> spare{scratch.data(), ids.size(), width};
  Matrix<const Half> from = observed.matrix().view();
  for (std::size_t left = sweeps; left > 0; --left) {
    const Matrix<Half> to = left % 2 == 1 ? result.units.matrix() : spare;
    parallel(ids.size(), block_rows, [&](std::size_t begin, std::size_t end) {
      const RetrofitSystem system{std::span(own).subspan(begin), blocks[begin / block_rows]};
      retrofit_sweep(system, observed.matrix().view().slice(begin, end), from, to.slice(begin, end), 0, end - begin);
    });
    from = to.view();
  }

  parallel(ids.size(), block_rows, [&](std::size_t begin, std::size_t end) {
    std::vector<float> vector(width);
    for (std::size_t row = begin; row < end; ++row) {
      std::ranges::fill(vector, 0.0F);
      // Words that pull on each other swap places at each sweep. The mean of the last two cancels that swing.
      add_scaled(result.units.matrix().row(row), 0.5F, vector);
      add_scaled(spare.row(row), 0.5F, vector);
      result.lengths[row] = std::sqrt(dot(vector, vector));
      scale(vector, inverse_length(vector), result.units.matrix().row(row));
    }
  });
  return result;
}

}  // namespace freshet
