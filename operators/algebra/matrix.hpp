#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace freshet {

/// An IEEE 16-bit float.
enum class Half : std::uint16_t {};

/// How a stored vector keeps each component: as a Half, or as a whole number of steps.
enum class Precision : std::uint8_t { kHalves, kBytes, kSixBits };

/// Of a UnitVector.
inline constexpr std::size_t kMostComponents = 1024;

/// A view of a stored vector, of unit length or zero. kernels.hpp makes and reads it.
struct UnitVector {
  std::span<const std::byte> codes;
  float step = 1;
  Precision precision = Precision::kHalves;

  static constexpr std::size_t bits(Precision of) {
    return of == Precision::kHalves ? 16 : of == Precision::kBytes ? 8 : 6;
  }
  std::size_t size() const {
    return precision == Precision::kSixBits ? codes.size() / 3 * 4 : codes.size() >> (precision == Precision::kHalves);
  }
  bool empty() const { return codes.empty(); }
};

inline constexpr std::size_t kCacheLine = 64;

/// Rows that kernels combine are padded with zeros to a multiple of the widest vector register.
inline constexpr std::size_t kLanes = 16;
constexpr std::size_t padded(std::size_t columns) { return (columns + kLanes - 1) / kLanes * kLanes; }

/// A view of a row-major matrix.
template <class T>
struct Matrix {
  T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t stride = columns;

  std::span<T> row(std::size_t i) const { return {data + i * stride, columns}; }
  Matrix slice(std::size_t begin, std::size_t end) const {
    return {data + begin * stride, end - begin, columns, stride};
  }
  Matrix<const T> view() const { return {data, rows, columns, stride}; }
};

/// A matrix that owns its values, which start as zeros.
template <class T>
class OwnedMatrix {
 public:
  OwnedMatrix() = default;
  OwnedMatrix(std::size_t rows, std::size_t columns) : values_(rows * columns), rows_(rows), columns_(columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::span<T> row(std::size_t i) { return edit().row(i); }
  std::span<const T> row(std::size_t i) const { return view().row(i); }
  Matrix<T> edit() { return {values_.data(), rows_, columns_}; }
  Matrix<const T> view() const { return {values_.data(), rows_, columns_}; }

 private:
  std::vector<T> values_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

/// A view of one sparse row.
struct SparseRow {
  std::span<const std::uint32_t> columns;
  std::span<const float> weights;

  std::size_t size() const { return columns.size(); }
  SparseRow slice(std::size_t begin, std::size_t end) const {
    return {columns.subspan(begin, end - begin), weights.subspan(begin, end - begin)};
  }
};

/// A view of compressed sparse rows: row i is the entries [offsets[i], offsets[i + 1]).
struct SparseMatrix {
  std::span<const std::uint64_t> offsets;
  SparseRow entries;

  std::size_t rows() const { return offsets.size() - 1; }
  SparseRow row(std::size_t i) const { return entries.slice(offsets[i], offsets[i + 1]); }
};

/// Builds a SparseMatrix row by row.
struct OwnedSparseMatrix {
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint32_t> columns;
  std::vector<float> weights;

  void add(std::uint32_t column, float weight) {
    columns.push_back(column);
    weights.push_back(weight);
  }
  void end_row() { offsets.push_back(columns.size()); }
  /// Keeps the memory.
  void clear() {
    offsets.resize(1);
    columns.clear();
    weights.clear();
  }
  SparseMatrix view() const { return {offsets, {columns, weights}}; }
};

/// Which word or article each row of a matrix belongs to. Cheap to copy.
class NodeIndex {
 public:
  NodeIndex() : NodeIndex(std::vector<std::uint32_t>()) {}
  /// The ids are in order.
  explicit NodeIndex(std::vector<std::uint32_t> ids) {
    std::vector<std::uint32_t> rows(ids.empty() ? 0 : ids.back() + 1);
    for (std::uint32_t row = 0; row < ids.size(); ++row) rows[ids[row]] = row + 1;
    arrays_ = std::make_shared<const Arrays>(Arrays{std::move(ids), std::move(rows)});
  }

  std::size_t size() const { return ids().size(); }
  std::span<const std::uint32_t> ids() const { return arrays_->ids; }
  std::optional<std::uint32_t> row_of(std::uint32_t id) const {
    const std::span<const std::uint32_t> rows = arrays_->rows;
    return id < rows.size() && rows[id] != 0 ? std::optional(rows[id] - 1) : std::nullopt;
  }

 private:
  struct Arrays {
    std::vector<std::uint32_t> ids;
    std::vector<std::uint32_t> rows;  // By id, plus one.
  };

  std::shared_ptr<const Arrays> arrays_;
};

}  // namespace freshet
