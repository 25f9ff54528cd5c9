#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "operators/vectors/kernels.hpp"
#include "operators/vectors/matrix.hpp"

namespace freshet {

/// The equations of Faruqui et al. for any graph, q = (α q̂ + Σ β q′) / (α + Σ β), divided through.
struct RetrofitSystem {
  /// For each node, α / (α + Σ β).
  std::span<const float> own;
  /// For each node, its neighbours with their β / (α + Σ β).
  SparseMatrix pulls;
};

/// Updates the nodes [begin, end) once, from the vectors `from` into `to`. Matrices are padded(). If the two are one
/// matrix this is the paper's sweep; if not, no node depends on the order, and ranges may run in parallel.
template <class T>
void retrofit_sweep(const RetrofitSystem& system, Matrix<const T> observed, Matrix<const T> from, Matrix<T> to,
                    std::size_t begin, std::size_t end) {
  std::vector<float> sum(observed.columns);
  for (std::size_t node = begin; node < end; ++node) {
    std::ranges::fill(sum, 0.0F);
    add_scaled(observed.row(node), system.own[node], sum);
    add_rows(system.pulls.row(node), from, sum);
    scale(sum, 1, to.row(node));
  }
}

}  // namespace freshet
