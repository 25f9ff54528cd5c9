#include "operators/word_vectors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "operators/algebra/factorize.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

// A sparse product takes the dense factor a stripe at a time, so that the stripe stays in the second-level cache.
constexpr std::size_t kStripeBytes = 512 << 10;
// Columns beyond those wanted, which let the last wanted ones converge.
constexpr std::size_t kSpareColumns = 8;
// Components are scaled by σ to minus this, which gives the weaker ones more say.
constexpr float kWhitening = 0.8F;
// Each round takes this share of the least variance found off all variances. The spectrum is nearly flat, so that
// widens its gaps, and halves the rounds needed.
constexpr float kShift = 0.7F;
// A component this much weaker than the first, or than one word, is rounding noise.
constexpr float kNegligible = 0.01F;

// The columns are about to be read in turn anyway, and a binary search would miss the cache at each step.
std::size_t count_below(std::span<const std::uint32_t> columns, std::size_t limit) {
  constexpr std::size_t kStep = 16;
  std::size_t count = 0;
  while (count + kStep <= columns.size() && columns[count + kStep - 1] < limit) count += kStep;
  const auto last = columns.subspan(count, std::min(kStep, columns.size() - count));
  return count + static_cast<std::size_t>(std::ranges::count_if(last, [&](auto column) { return column < limit; }));
}

// product += rows × dense
void add_sparse_product(SparseMatrix rows, Matrix<const Half> dense, Matrix<float> product) {
  const std::size_t stripe = std::max<std::size_t>(kStripeBytes / (dense.columns * sizeof(Half)), 1);
  std::vector<std::size_t> done(rows.rows());
  for (std::size_t limit = stripe; limit < dense.rows + stripe; limit += stripe) {
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      const SparseRow row = rows.row(i);
      const SparseRow rest = row.slice(done[i], row.size());
      const auto count = count_below(rest.columns, limit);
      if (count > 0) add_rows(rest.slice(0, count), dense, product.row(i));
      done[i] += count;
    }
  }
}

// Transposes the entries before column `first + count`, and takes them off the rows, which have none before `first`.
OwnedSparseMatrix take_columns(std::span<SparseRow> rows, std::size_t first, std::size_t count) {
  constexpr std::size_t kAhead = 8;
  // A counting sort by column: count the entries, sum the counts into offsets, and then scatter.
  std::vector<SparseRow> parts(rows.size());
  OwnedSparseMatrix result;
  result.offsets.assign(count + 2, 0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i + kAhead < rows.size()) __builtin_prefetch(rows[i + kAhead].columns.data());
    parts[i] = rows[i].slice(0, count_below(rows[i].columns, first + count));
    rows[i] = rows[i].slice(parts[i].size(), rows[i].size());
    for (const std::uint32_t column : parts[i].columns) ++result.offsets[column - first + 2];
  }
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.columns.resize(result.offsets.back());
  result.weights.resize(result.offsets.back());
  for (std::uint32_t row = 0; row < parts.size(); ++row) {
    if (row + kAhead < parts.size()) {
      __builtin_prefetch(parts[row + kAhead].columns.data());
      __builtin_prefetch(parts[row + kAhead].weights.data());
    }
    for (std::size_t i = 0; i < parts[row].size(); ++i) {
      const std::uint64_t at = result.offsets[parts[row].columns[i] - first + 1]++;
      result.columns[at] = row;
      result.weights[at] = parts[row].weights[i];
    }
  }
  result.offsets.pop_back();
  return result;
}

RowBlocks transposed(const RowBlocks& blocks, std::size_t columns, const KeepBlock& keep, const Parallel& parallel) {
  constexpr std::size_t kBlocksPerTask = 4;
  RowBlocks result((columns + kBlockRows - 1) / kBlockRows);
  parallel(columns, kBlocksPerTask * kBlockRows, [&](std::size_t begin, std::size_t end) {
    std::vector<SparseRow> rows;
    for (const SparseMatrix& block : blocks) {
      for (std::size_t i = 0; i < block.rows(); ++i) {
        const SparseRow row = block.row(i);
        rows.push_back(row.slice(std::ranges::lower_bound(row.columns, begin) - row.columns.begin(), row.size()));
      }
    }
    for (std::size_t first = begin; first < end; first += kBlockRows) {
      result[first / kBlockRows] = keep(take_columns(rows, first, std::min(kBlockRows, end - first)));
    }
  });
  return result;
}

// Products of tall matrices, block by block of their rows.
class TallProducts {
 public:
  explicit TallProducts(const Parallel& parallel) : parallel_(parallel) {}

  OwnedMatrix<float> sparse_times(const RowBlocks& blocks, std::size_t rows, Matrix<const Half> dense) const {
    OwnedMatrix<float> product(rows, dense.columns);
    parallel_(rows, kBlockRows, [&](std::size_t begin, std::size_t end) {
      add_sparse_product(blocks[begin / kBlockRows], dense, product.edit().slice(begin, end));
    });
    return product;
  }

  OwnedMatrix<float> times(Matrix<const float> tall, Matrix<const float> small) const {
    OwnedMatrix<float> product(tall.rows, small.columns);
    parallel_(tall.rows, kBlockRows, [&](std::size_t begin, std::size_t end) {
      add_product(tall.slice(begin, end), small, product.edit().slice(begin, end));
    });
    return product;
  }

  OwnedMatrix<float> gram(Matrix<const float> tall) const {
    constexpr std::size_t kColumnsPerTask = 80;
    OwnedMatrix<float> product(tall.columns, tall.columns);
    parallel_(tall.columns, kColumnsPerTask, [&](std::size_t begin, std::size_t end) {
      add_transposed_product({tall.data + begin, tall.rows, end - begin, tall.stride}, tall,
                             product.edit().slice(begin, end));
    });
    return product;
  }

 private:
  const Parallel& parallel_;
};

OwnedMatrix<Half> halves_of(Matrix<const float> matrix) {
  OwnedMatrix<Half> halves(matrix.rows, matrix.columns);
  for (std::size_t i = 0; i < matrix.rows; ++i) scale(matrix.row(i), 1, halves.row(i));
  return halves;
}

// The unit vector along the mean row.
std::vector<float> common_direction(const RowBlocks& columns) {
  std::vector<float> direction;
  for (const SparseMatrix& block : columns) {
    for (std::size_t i = 0; i < block.rows(); ++i) {
      direction.push_back(std::reduce(block.row(i).weights.begin(), block.row(i).weights.end()));
    }
  }
  normalize(direction);
  return direction;
}

// Makes each column orthogonal to the unit vector.
void remove_direction(std::span<const float> direction, Matrix<float> matrix) {
  std::vector<float> along(matrix.columns);
  for (std::size_t i = 0; i < matrix.rows; ++i) add_scaled(matrix.row(i), direction[i], along);
  for (std::size_t i = 0; i < matrix.rows; ++i) add_scaled(along, -direction[i], matrix.row(i));
}

float least_column_square(Matrix<const float> matrix) {
  std::vector<float> squares(matrix.columns);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    std::ranges::transform(matrix.row(i), squares, squares.begin(), [](float x, float sum) { return sum + x * x; });
  }
  return std::ranges::min(squares);
}

OwnedMatrix<float> random_signs(std::size_t rows, std::size_t columns) {
  OwnedMatrix<float> signs(rows, columns);
  std::mt19937_64 random;  // The standard fixes its sequence.
  for (std::size_t i = 0; i < rows; ++i) {
    std::uint64_t bits = 0;
    for (std::size_t j = 0; j < columns; ++j, bits >>= 1) {
      if (j % 64 == 0) bits = random();
      signs.row(i)[j] = static_cast<float>(bits & 1) * 2 - 1;
    }
  }
  return signs;
}

// The leading directions, each scaled for its singular value.
OwnedMatrix<float> scaled_directions(const Spectrum& spectrum, std::size_t dimensions) {
  const std::vector<float>& sigma = spectrum.singular_values;
  OwnedMatrix<float> scaled(sigma.size(), padded(dimensions));
  for (std::size_t j = 0; j < dimensions && sigma[j] > kNegligible * std::max(sigma[0], 1.0F); ++j) {
    const float weight = std::pow(sigma[j] / sigma[0], -kWhitening);
    for (std::size_t i = 0; i < sigma.size(); ++i) scaled.row(i)[j] = weight * spectrum.directions.row(i)[j];
  }
  return scaled;
}

}  // namespace

Basis fit_basis(const RowBlocks& rows, std::vector<float> slot_scales, std::size_t dimensions, std::size_t rounds,
                const KeepBlock& keep, const Parallel& parallel) {
  const std::size_t slots = slot_scales.size();
  const std::size_t words = rows.empty() ? 0 : (rows.size() - 1) * kBlockRows + rows.back().rows();
  const RowBlocks columns = transposed(rows, slots, keep, parallel);
  const TallProducts products(parallel);
  const std::vector<float> common = common_direction(columns);
  OwnedMatrix<float> by_word = random_signs(words, padded(dimensions + kSpareColumns));
  OwnedMatrix<float> by_slot;
  // With A the rows, each round makes by_slot an orthonormal basis of (AᵀA − shift) by_slot, and by_word = A by_slot.
  for (std::size_t round = 0; round < rounds; ++round) {
    OwnedMatrix<float> next = products.sparse_times(columns, slots, halves_of(by_word.view()).view());
    const float shift = round == 0 ? 0 : kShift * least_column_square(by_word.view());
    for (std::size_t i = 0; i < by_slot.rows(); ++i) add_scaled(by_slot.row(i), -shift, next.row(i));
    remove_direction(common, next.edit());
    by_slot = products.times(next.view(), orthonormalizer(products.gram(next.view()).view()).view());
    remove_direction(common, by_slot.edit());  // What rounding left of it may have been magnified.
    by_word = products.sparse_times(rows, words, halves_of(by_slot.view()).view());
  }
  const auto rotation = scaled_directions(spectrum_of(products.gram(by_word.view()).view()), dimensions);
  return {std::move(slot_scales), halves_of(products.times(by_slot.view(), rotation.view()).view())};
}

OwnedMatrix<float> project(SparseMatrix rows, const BasisView& basis) {
  OwnedMatrix<float> vectors(rows.rows(), basis.components.columns);
  add_sparse_product(rows, basis.components, vectors.edit());
  for (std::size_t i = 0; i < rows.rows(); ++i) normalize(vectors.row(i));
  return vectors;
}

}  // namespace freshet
