#include "operators/word_vectors.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/algebra/factorize.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet {
namespace {

// Components are scaled by their variance to minus this, which gives the weaker ones more say.
constexpr float kWhitening = 0.4F;
// Each round takes this share of the least variance found off all variances. The spectrum is nearly flat, so that
// widens its gaps, and halves the rounds needed.
constexpr float kShift = 0.9F;
// Of the matrix that every fit starts from. Another would turn every vector that users have kept.
constexpr std::size_t kSeed = 6;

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

  // Makes each column orthogonal to the unit vector.
  void remove_direction(std::span<const float> direction, Matrix<float> tall) const {
    constexpr std::size_t kColumnsPerTask = 160;
    parallel_(tall.columns, kColumnsPerTask, [&](std::size_t begin, std::size_t end) {
      std::vector<float> along(end - begin);
      const auto part = [&](std::size_t row) { return tall.row(row).subspan(begin, end - begin); };
      for (std::size_t i = 0; i < tall.rows; ++i) add_scaled(part(i), direction[i], along);
      for (std::size_t i = 0; i < tall.rows; ++i) add_scaled(along, -direction[i], part(i));
    });
  }

  // tall = tall × square
  void multiply(Matrix<float> tall, Matrix<const float> square) const {
    parallel_(tall.rows, kBlockRows, [&](std::size_t begin, std::size_t end) {
      OwnedMatrix<float> block(end - begin, tall.columns);
      add_product(tall.slice(begin, end).view(), square, block.edit());
      for (std::size_t i = begin; i < end; ++i) std::ranges::copy(block.row(i - begin), tall.row(i).begin());
    });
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

// Each row's weight times its step, which transposed() leaves out.
std::vector<float> factors_of(const RowBlocks& rows, std::span<const float> weights) {
  std::vector<float> factors(weights.size());
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = weights[i] * rows[i / kBlockRows].steps[i % kBlockRows];
  return factors;
}

// The unit vector along the weighted mean of the rows.
std::vector<float> common_direction(const RowBlocks& rows, std::span<const float> factors, std::size_t columns) {
  std::vector<float> direction(columns);
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const ByteRows& block = rows[i / kBlockRows];
    const float factor = factors[i];
    for (std::uint32_t at = block.offsets[i % kBlockRows]; at < block.offsets[i % kBlockRows + 1]; ++at) {
      direction[block.columns[at]] += factor * static_cast<float>(block.weights[at]);
    }
  }
  normalize(direction);
  return direction;
}

// Makes the first columns random unit vectors. A sign depends on its place alone, and so is the same in every store.
void fill_with_random_signs(Matrix<float> signs, std::size_t columns) {
  const float size = 1 / std::sqrt(static_cast<float>(signs.rows));
  for (std::size_t i = 0; i < signs.rows; ++i) {
    std::uint64_t bits = 0;
    for (std::size_t j = 0; j < columns; ++j, bits >>= 1) {
      if (j % 64 == 0) bits = hash64(object_bytes(std::uint64_t{i * kMostComponents + j + kSeed}));
      signs.row(i)[j] = size * (static_cast<float>(bits & 1) * 2 - 1);
    }
  }
}

}  // namespace

Basis fit_basis(const RowBlocks& rows, std::span<const float> row_weights, std::vector<float> slot_scales,
                std::size_t dimensions, std::size_t rounds, Arena& arena, const Parallel& parallel) {
  const std::size_t slots = slot_scales.size();
  const Matrix<float> by_word = arena.matrix<float>(row_weights.size(), padded(dimensions));
  const Matrix<float> by_slot = arena.matrix<float>(slots, by_word.columns);
  const std::vector<float> factors = factors_of(rows, row_weights);
  RowBlocks columns;
  std::vector<float> common;
  TallProducts products(parallel);
  in_parallel(
      parallel, [&] { columns = transposed(rows, slots, arena, parallel); },
      [&] {
        common = common_direction(rows, factors, slots);
        fill_with_random_signs(by_slot, dimensions);
      });
  // With A the rows and W their weights, each round makes by_slot the orthonormal matrix that is nearest to
  // (AᵀWA − shift) by_slot. The singular values of that product, plus the shift, estimate the variances.
  float shift = 0;
  for (std::size_t round = 1; round <= rounds; ++round) {
    products.remove_direction(common, by_slot);
    products.add_sparse(rows, by_slot.view(), 0, by_word);
    for (std::size_t i = 0; i < by_word.rows; ++i) scale(by_word.row(i), factors[i], by_word.row(i));
    products.add_sparse(columns, by_word.view(), -shift, by_slot);
    products.remove_direction(common, by_slot);
    const Spectrum spectrum(products.gram(by_slot.view()).view());
    const auto length = [&](float sigma) { return round < rounds ? 1 : std::pow(sigma + shift, -kWhitening); };
    products.multiply(by_slot, spectrum.rescaling(length).view());
    shift = kShift * (spectrum.singular_value(dimensions - 1) + shift);
  }
  Basis basis{std::move(slot_scales)};
  basis.components.assign(by_slot.view());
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
