#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "operators/algebra/byte_product.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// All that turns a random-index row into a dense vector.
struct BasisView {
  /// For each counter of a row, one over its smoothed share of all contexts.
  std::span<const float> slot_scales;
  /// A row for each counter.
  ByteMatrix components;
};

struct Basis {
  std::vector<float> slot_scales;
  OwnedByteMatrix components;

  BasisView view() const { return {slot_scales, components.view()}; }
};

/// Sparse rows in blocks of kBlockRows. A block is one task's work.
using RowBlocks = std::vector<ByteRows>;
inline constexpr std::size_t kBlockRows = 256;

/// The scaled principal components of rows weighted by `slot_scales`, by randomised subspace iteration from a fixed
/// seed. Each round is two passes over the rows. Components that are negligible are zero. There are at most 65,536
/// rows, and the arena takes all that is large.
///
/// In place of centring, the direction of the mean row is left out. A rare word's row has little of the mean, and
/// subtracting all of it would make rare words alike.
Basis fit_basis(const RowBlocks& rows, std::vector<float> slot_scales, std::size_t dimensions, std::size_t rounds,
                Arena& arena, const Parallel& parallel);

/// The unit vector of each weighted row, or zero for an empty one.
OwnedMatrix<float> project(const ByteRows& rows, const BasisView& basis);
OwnedMatrix<float> project(SparseMatrix rows, const BasisView& basis);

}  // namespace freshet
