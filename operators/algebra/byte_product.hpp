#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "operators/algebra/arena.hpp"
#include "operators/algebra/matrix.hpp"

namespace freshet {

// A sparse matrix times a dense one, both rounded to a byte a value. That is most of the work of fitting and
// projecting. The rounding adds a five-thousandth to the product's energy, and the sums are integers, the same on any
// processor.

/// The kernels take this many entries of a sparse row at a time.
inline constexpr std::size_t kEntriesPerStep = 4;

/// A view of sparse rows of weights that are not negative, in at most 65,536 columns. Row i is the entries [offsets[i],
/// offsets[i + 1]), in order of column and then padded with zeros to a multiple of kEntriesPerStep.
struct ByteRows {
  std::span<const std::uint32_t> offsets;
  std::span<const std::uint16_t> columns;
  std::span<const std::uint8_t> weights;
  std::span<const float> steps;  ///< For each row, what a weight of 1 stands for.

  std::size_t rows() const { return steps.size(); }
};

class OwnedByteRows {
 public:
  /// Appends the rows, rounded. Each has its columns in order.
  void append(SparseMatrix rows);

  ByteRows view() const { return {offsets_, columns_, weights_, steps_}; }
  ByteRows copy_to(Arena& arena) const {
    return {arena.copy(offsets_), arena.copy(columns_), arena.copy(weights_), arena.copy(steps_)};
  }

 private:
  std::vector<std::uint32_t> offsets_{0};
  std::vector<std::uint16_t> columns_;
  std::vector<std::uint8_t> weights_;
  std::vector<float> steps_;
};

/// A view of a dense matrix that is padded(), with each row starting a cache line.
struct ByteMatrix {
  static constexpr std::size_t stride_for(std::size_t columns) {
    return (columns + kCacheLine - 1) / kCacheLine * kCacheLine;
  }

  std::span<const std::int8_t> codes;
  std::span<const float> steps;  ///< For each column, what a code of 1 stands for.

  std::size_t columns() const { return steps.size(); }
  std::size_t stride() const { return stride_for(columns()); }
};

class OwnedByteMatrix {
 public:
  OwnedByteMatrix() = default;
  explicit OwnedByteMatrix(const ByteMatrix& other);

  /// Becomes the matrix, which is padded(), rounded.
  void assign(Matrix<const float> matrix);
  void assign(Matrix<const Half> matrix);

  ByteMatrix view() const {
    return {{reinterpret_cast<const std::int8_t*>(lines_.data()), lines_.size() * kCacheLine}, steps_};
  }

 private:
  struct alignas(kCacheLine) Line {
    std::array<std::int8_t, kCacheLine> codes;
  };

  template <class T>
  void round(Matrix<const T> matrix);

  std::vector<Line> lines_;
  std::vector<float> steps_;
};

/// product += rows × dense
void add_product(const ByteRows& rows, const ByteMatrix& dense, Matrix<float> product);

}  // namespace freshet
