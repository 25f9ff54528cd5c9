#include "operators/llr.hpp"

#include <cmath>
#include <numeric>

#include "operators/algebra/kernels.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet::llr {

double log_likelihood_ratio(double both, double first, double second, double total) {
  if (both * total <= first * second) return 0;
  const auto term = [&](double seen, double row, double column) {
    return seen > 0 ? seen * std::log(seen * total / (row * column)) : 0;
  };
  return 2 * (term(both, first, second) + term(first - both, first, total - second) +
              term(second - both, total - first, second) +
              term(total - first - second + both, total - first, total - second));
}

Columns Columns::of(std::string_view lemma, std::size_t columns) {
  const std::uint64_t hash = hash64(lemma);
  const std::uint64_t plus = static_cast<std::uint32_t>(hash) % columns;
  const std::uint64_t minus = (plus + 1 + (hash >> 32) % (columns - 1)) % columns;
  return {static_cast<std::uint16_t>(plus), static_cast<std::uint16_t>(minus)};
}

RowCompressor::RowCompressor(std::vector<Columns> index_vectors, std::vector<double> totals)
    : index_vectors_(std::move(index_vectors)),
      totals_(std::move(totals)),
      total_(std::accumulate(totals_.begin(), totals_.end(), 0.0)) {}

std::vector<Cell> RowCompressor::compress(std::size_t word, std::span<const std::uint32_t> counts) const {
  std::vector<float> sum(columns_for(totals_.size()));
  for (std::size_t other = 0; other < counts.size(); ++other) {
    if (counts[other] == 0) continue;
    const auto weight = static_cast<float>(log_likelihood_ratio(counts[other], totals_[word], totals_[other], total_));
    sum[index_vectors_[other].plus] += weight;
    sum[index_vectors_[other].minus] -= weight;
  }
  const float scale = kCellScale * inverse_length(sum);
  std::vector<Cell> row;
  for (std::size_t column = 0; column < sum.size(); ++column) {
    const auto value = static_cast<std::int16_t>(sum[column] == 0 ? 0 : std::lround(sum[column] * scale));
    if (value != 0) row.push_back({static_cast<std::uint16_t>(column), value});
  }
  return row;
}

float dot(std::span<const float> dense, std::span<const Cell> row) {
  const auto product = [&](Cell cell) { return dense[cell.column] * static_cast<float>(cell.value); };
  return std::transform_reduce(row.begin(), row.end(), 0.0F, std::plus(), product) / kCellScale;
}

void add_scaled(std::span<const Cell> row, float weight, std::span<float> sum) {
  for (const Cell cell : row) sum[cell.column] += weight / kCellScale * static_cast<float>(cell.value);
}

}  // namespace freshet::llr
