#include "operators/word_vectors.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "operators/algebra/factorize.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

// Columns beyond those wanted, which let the last wanted ones converge.
constexpr std::size_t kSpareColumns = 8;
// Components are scaled by σ to minus this, which gives the weaker ones more say.
constexpr float kWhitening = 0.8F;
// Each round takes this share of the least variance found off all variances. The spectrum is nearly flat, so that
// widens its gaps, and halves the rounds needed.
constexpr float kShift = 0.7F;
// A component this much weaker than the first, or than one word, is rounding noise.
constexpr float kNegligible = 0.01F;

// What is left of a row while it is transposed.
struct Entries {
  const std::uint16_t* columns;
  const std::uint8_t* weights;
  std::size_t size;

  Entries after(std::size_t count) const { return {columns + count, weights + count, size - count}; }
};

// Transposes the entries before column `first + count`, and takes them off the rows, which have none before `first`.
// It is a counting sort: count each column's entries, sum the counts into offsets, and then scatter.
ByteRows take_columns(std::span<Entries> rows, std::size_t first, std::size_t count, Arena& arena) {
  constexpr std::size_t kAhead = 12;
  std::vector<std::uint32_t> next(count);
  std::vector<std::uint32_t> taken(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i + kAhead < rows.size()) {
      __builtin_prefetch(rows[i + kAhead].columns);
      __builtin_prefetch(rows[i + kAhead].columns + kCacheLine / 2);
      __builtin_prefetch(rows[i + kAhead].weights);
    }
    const Entries row = rows[i];
    std::uint32_t at = 0;
    for (; at < row.size && row.columns[at] < first + count; ++at) ++next[row.columns[at] - first];
    taken[i] = at;
  }
  const auto offsets = arena.array<std::uint32_t>(count + 1);
  for (std::size_t i = 0; i < count; ++i) {
    offsets[i + 1] = offsets[i] + (next[i] + kEntriesPerStep - 1) / kEntriesPerStep * kEntriesPerStep;
    next[i] = offsets[i];
  }
  const auto columns = arena.array<std::uint16_t>(offsets.back());
  const auto weights = arena.array<std::uint8_t>(offsets.back());
  std::uint32_t* const places = next.data();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i + kAhead < rows.size()) {
      __builtin_prefetch(rows[i + kAhead].columns);
      __builtin_prefetch(rows[i + kAhead].weights);
    }
    const Entries row = std::exchange(rows[i], rows[i].after(taken[i]));
    for (std::size_t at = 0, end = taken[i]; at < end; ++at) {
      const std::uint32_t place = places[row.columns[at] - first]++;
      columns[place] = static_cast<std::uint16_t>(i);
      weights[place] = row.weights[at];
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::uint32_t at = next[i]; at < offsets[i + 1]; ++at) columns[at] = columns[at - 1];
  }
  const auto steps = arena.array<float>(count);
  std::ranges::fill(steps, 1.0F);
  return {offsets, columns, weights, steps};
}

// Of the rows' weights as they are kept, without their steps.
RowBlocks transposed(const RowBlocks& blocks, std::size_t columns, Arena& arena, const Parallel& parallel) {
  constexpr std::size_t kBlocksPerTask = 8;
  RowBlocks result((columns + kBlockRows - 1) / kBlockRows);
  parallel(columns, kBlocksPerTask * kBlockRows, [&](std::size_t begin, std::size_t end) {
    std::vector<Entries> rows;
    for (const ByteRows& block : blocks) {
      for (std::size_t i = 0; i < block.rows(); ++i) {
        const std::uint32_t start = block.offsets[i];
        const Entries row{block.columns.data() + start, block.weights.data() + start, block.offsets[i + 1] - start};
        rows.push_back(row.after(std::lower_bound(row.columns, row.columns + row.size, begin) - row.columns));
      }
    }
    for (std::size_t first = begin; first < end; first += kBlockRows) {
      result[first / kBlockRows] = take_columns(rows, first, std::min(kBlockRows, end - first), arena);
    }
  });
  return result;
}

// Products of tall matrices, block by block of their rows.
class TallProducts {
 public:
  explicit TallProducts(const Parallel& parallel) : parallel_(parallel) {}

  // product = kept × product + sparse × dense
  void add_sparse(const RowBlocks& sparse, Matrix<const float> dense, float kept, Matrix<float> product) {
    rounded_.assign(dense);
    parallel_(product.rows, kBlockRows, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) scale(product.row(i), kept, product.row(i));
      add_product(sparse[begin / kBlockRows], rounded_.view(), product.slice(begin, end));
    });
  }

  // Overwrites the first columns of `tall` with tall × small, and returns those.
  Matrix<float> multiply(Matrix<float> tall, Matrix<const float> small) const {
    parallel_(tall.rows, kBlockRows, [&](std::size_t begin, std::size_t end) {
      OwnedMatrix<float> block(end - begin, small.columns);
      add_product(tall.slice(begin, end).view(), small, block.edit());
      for (std::size_t i = begin; i < end; ++i) std::ranges::copy(block.row(i - begin), tall.row(i).begin());
    });
    return {tall.data, tall.rows, small.columns, tall.stride};
  }

  // At least the lower triangle of tallᵀ × tall.
  OwnedMatrix<float> gram(Matrix<const float> tall) const {
    constexpr std::size_t kColumnsPerTask = 64;
    OwnedMatrix<float> product(tall.columns, tall.columns);
    parallel_(tall.columns, kColumnsPerTask, [&](std::size_t begin, std::size_t end) {
      add_transposed_product({tall.data + begin, tall.rows, end - begin, tall.stride},
                             {tall.data, tall.rows, end, tall.stride}, product.edit().slice(begin, end));
    });
    return product;
  }

 private:
  const Parallel& parallel_;
  OwnedByteMatrix rounded_;
};

// The unit vector along the mean row.
std::vector<float> common_direction(const RowBlocks& rows, std::size_t columns) {
  std::vector<float> direction(columns);
  for (const ByteRows& block : rows) {
    for (std::size_t i = 0; i < block.rows(); ++i) {
      const float step = block.steps[i];
      for (std::uint32_t at = block.offsets[i]; at < block.offsets[i + 1]; ++at) {
        direction[block.columns[at]] += step * static_cast<float>(block.weights[at]);
      }
    }
  }
  normalize(direction);
  return direction;
}

// Multiplies each row of the matrix by the step of that sparse row, which transposed() leaves out.
void apply_steps(const RowBlocks& rows, Matrix<float> matrix) {
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    scale(matrix.row(i), rows[i / kBlockRows].steps[i % kBlockRows], matrix.row(i));
  }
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

void fill_with_random_signs(Matrix<float> signs) {
  std::mt19937_64 random;  // The standard fixes its sequence.
  for (std::size_t i = 0; i < signs.rows; ++i) {
    std::uint64_t bits = 0;
    for (std::size_t j = 0; j < signs.columns; ++j, bits >>= 1) {
      if (j % 64 == 0) bits = random();
      signs.row(i)[j] = static_cast<float>(bits & 1) * 2 - 1;
    }
  }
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
                Arena& arena, const Parallel& parallel) {
  const std::size_t slots = slot_scales.size();
  const std::size_t words = rows.empty() ? 0 : (rows.size() - 1) * kBlockRows + rows.back().rows();
  const Matrix<float> by_word = arena.matrix<float>(words, padded(dimensions + kSpareColumns));
  const Matrix<float> by_slot = arena.matrix<float>(slots, by_word.columns);
  const RowBlocks columns = transposed(rows, slots, arena, parallel);
  const std::vector<float> common = common_direction(rows, slots);
  TallProducts products(parallel);
  fill_with_random_signs(by_word);
  // With A the rows, each round makes by_slot an orthonormal basis of (AᵀA − shift) by_slot, and by_word = A by_slot.
  for (std::size_t round = 0; round < rounds; ++round) {
    const float shift = round == 0 ? 0 : kShift * least_column_square(by_word.view());
    apply_steps(rows, by_word);
    products.add_sparse(columns, by_word.view(), -shift, by_slot);
    remove_direction(common, by_slot);
    products.multiply(by_slot, orthonormalizer(products.gram(by_slot.view()).view()).view());
    remove_direction(common, by_slot);  // What rounding left of it may have been magnified.
    products.add_sparse(rows, by_slot.view(), 0, by_word);
  }
  const auto rotation = scaled_directions(spectrum_of(products.gram(by_word.view()).view()), dimensions);
  Basis basis{std::move(slot_scales)};
  basis.components.assign(products.multiply(by_slot, rotation.view()).view());
  return basis;
}

OwnedMatrix<float> project(const ByteRows& rows, const BasisView& basis) {
  OwnedMatrix<float> vectors(rows.rows(), basis.components.columns());
  add_product(rows, basis.components, vectors.edit());
  for (std::size_t i = 0; i < rows.rows(); ++i) normalize(vectors.row(i));
  return vectors;
}

OwnedMatrix<float> project(SparseMatrix rows, const BasisView& basis) {
  OwnedByteRows rounded;
  rounded.append(rows);
  return project(rounded.view(), basis);
}

}  // namespace freshet
