#include "operators/vectors/basis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "operators/vectors/factorize.hpp"
#include "operators/vectors/kernels.hpp"

namespace freshet {
namespace {

// A sparse product takes the dense factor a stripe at a time, so that the stripe stays in the second-level cache.
constexpr std::size_t kStripeBytes = 512 << 10;
// Columns beyond those wanted, which let the last wanted ones converge.
constexpr std::size_t kSpareColumns = 8;
// Components are scaled by σ to minus this, which gives the weaker ones more say.
const float kWhitening = getenv("X_WHITE") ? atof(getenv("X_WHITE")) : 0.75F;
// A component this much weaker than the first, or than one word, is rounding noise.
constexpr float kNegligible = 0.01F;

void add_sparse_product(SparseMatrix rows, Matrix<const Half> dense, Matrix<float> product) {
  const std::size_t stripe = std::max<std::size_t>(kStripeBytes / (dense.columns * sizeof(Half)), 1);
  std::vector<std::size_t> done(rows.rows());
  for (std::size_t limit = stripe; limit < dense.rows + stripe; limit += stripe) {
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      const SparseRow row = rows.row(i);
      const SparseRow rest = row.slice(done[i], row.size());
      const auto count = static_cast<std::size_t>(std::ranges::lower_bound(rest.columns, limit) - rest.columns.begin());
      if (count > 0) add_rows(rest.slice(0, count), dense, product.row(i));
      done[i] += count;
    }
  }
}

// The rows [first, first + count) of the transposed matrix.
OwnedSparseMatrix transpose_columns(const RowBlocks& blocks, std::size_t first, std::size_t count) {
  std::vector<SparseRow> parts;
  OwnedSparseMatrix result;
  result.offsets.assign(count + 2, 0);
  for (const SparseMatrix& block : blocks) {
    for (std::size_t i = 0; i < block.rows(); ++i) {
      const SparseRow row = block.row(i);
      const auto place = [&](std::size_t column) {
        return std::ranges::lower_bound(row.columns, column) - row.columns.begin();
      };
      parts.push_back(row.slice(place(first), place(first + count)));
      for (const std::uint32_t column : parts.back().columns) ++result.offsets[column - first + 2];
    }
  }
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.columns.resize(result.offsets.back());
  result.weights.resize(result.offsets.back());
  for (std::uint32_t row = 0; row < parts.size(); ++row) {
    for (std::size_t i = 0; i < parts[row].size(); ++i) {
      const std::uint64_t at = result.offsets[parts[row].columns[i] - first + 1]++;
      result.columns[at] = row;
      result.weights[at] = parts[row].weights[i];
    }
  }
  result.offsets.pop_back();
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

// Takes the mean row from each row, and returns it negated.
std::vector<float> centre(Matrix<float> matrix) {
  std::vector<float> offset(matrix.columns);
  for (std::size_t i = 0; i < matrix.rows; ++i) add_scaled(matrix.row(i), -1 / static_cast<float>(matrix.rows), offset);
  for (std::size_t i = 0; i < matrix.rows; ++i) add_scaled(offset, 1, matrix.row(i));
  return offset;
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

Basis fit_basis(const RowBlocks& rows, std::vector<float> slot_scales, FitPlan plan, const KeepBlock& keep,
                const Parallel& parallel) {
  const std::size_t slots = slot_scales.size();
  const std::size_t words = rows.empty() ? 0 : (rows.size() - 1) * kBlockRows + rows.back().rows();
  RowBlocks columns((slots + kBlockRows - 1) / kBlockRows);
  parallel(slots, kBlockRows, [&](std::size_t begin, std::size_t end) {
    columns[begin / kBlockRows] = keep(transpose_columns(rows, begin, end - begin));
  });

  // Centring the words' side of each product centres the rows, which so stay sparse.
  const TallProducts products(parallel);
  OwnedMatrix<float> by_word = random_signs(words, padded(plan.dimensions + kSpareColumns));
  OwnedMatrix<float> by_slot;
  std::vector<float> offset = centre(by_word.edit());
  for (std::size_t round = 0; round < plan.rounds; ++round) {
    by_slot = products.sparse_times(columns, slots, halves_of(by_word.view()).view());
    by_slot = products.times(by_slot.view(), orthonormalizer(products.gram(by_slot.view()).view()).view());
    by_word = products.sparse_times(rows, words, halves_of(by_slot.view()).view());
    offset = centre(by_word.edit());
  }

  const auto rotation = scaled_directions(spectrum_of(products.gram(by_word.view()).view()), plan.dimensions);
  Basis basis{std::move(slot_scales), halves_of(products.times(by_slot.view(), rotation.view()).view()), {}};
  basis.offset.resize(rotation.columns());
  add_product({offset.data(), 1, offset.size()}, rotation.view(), {basis.offset.data(), 1, basis.offset.size()});
  return basis;
}

OwnedMatrix<float> project(SparseMatrix rows, const BasisView& basis) {
  OwnedMatrix<float> vectors(rows.rows(), basis.components.columns);
  add_sparse_product(rows, basis.components, vectors.edit());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    if (rows.row(i).size() > 0) add_scaled(basis.offset, 1, vectors.row(i));
    normalize(vectors.row(i));
  }
  return vectors;
}

}  // namespace freshet
