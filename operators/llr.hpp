#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace freshet::llr {

// The word space of Pucci, Baroni, Cutugno and Lenci (2009).

/// The paper's number of content words.
inline constexpr std::size_t kWords = 20'000;

/// A row is compressed to half as many columns as there are words, and an index vector needs two.
constexpr std::size_t columns_for(std::size_t words) { return words < 4 ? 2 : words / 2; }

/// Dunning's G² for two words that were seen together `both` times, of `total` pairs in which they have `first` and
/// `second`. It is 0 unless they go together more often than by chance.
double log_likelihood_ratio(double both, double first, double second, double total);

/// Where a word's index vector has its +1 and its -1.
struct Columns {
  std::uint16_t plus;
  std::uint16_t minus;

  static Columns of(std::string_view lemma, std::size_t columns);
};

/// A component of a sparse row.
struct Cell {
  std::uint16_t column;
  std::int16_t value;  ///< In units of 1 / kCellScale.
};

inline constexpr float kCellScale = 32767;

/// Weighs one word's pair counts, sums the index vectors, and scales the sum to unit length.
class RowCompressor {
 public:
  /// For each word, its index vector and the number of pairs that it is the first of.
  RowCompressor(std::vector<Columns> index_vectors, std::vector<double> totals);

  std::vector<Cell> compress(std::size_t word, std::span<const std::uint32_t> counts) const;

 private:
  std::vector<Columns> index_vectors_;
  std::vector<double> totals_;
  double total_;
};

/// `dense` has columns_for() components.
float dot(std::span<const float> dense, std::span<const Cell> row);
void add_scaled(std::span<const Cell> row, float weight, std::span<float> sum);

}  // namespace freshet::llr
