#include "operators/algebra/byte_product.hpp"

#include <algorithm>
#include <cstring>

#include "operators/algebra/kernels.hpp"
#include "operators/primitives/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/algebra/byte_product.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Some entries of a sparse row, and the part of the dense matrix and of the row's sums that they meet.
struct Tile {
  const std::uint16_t* columns;
  const std::uint8_t* weights;
  std::size_t entries;
  const std::int8_t* dense;
  std::size_t stride;
  std::int32_t* sums;

  HWY_INLINE const std::int8_t* row(std::size_t entry) const { return dense + columns[entry] * stride; }
};

// A kernel adds a tile that is kLines cache lines wide. It interleaves kRows dense rows, so that one instruction sums
// over them. Processors interleave within each 128 bits of a register, of which it has kBlocks, so the sums come out in
// the order of place_of().

#if HWY_TARGET == HWY_SCALAR
struct PlainKernel {
  static constexpr std::size_t kRows = 1;
  static constexpr std::size_t kBlocks = 1;
  static constexpr std::size_t kMostLines = 1;

  template <std::size_t kLines>
  static void add(const Tile& tile) {
    std::int32_t sums[kLines * kCacheLine];
    std::copy_n(tile.sums, std::size(sums), sums);
    for (std::size_t i = 0; i < tile.entries; ++i) {
      for (std::size_t j = 0; j < std::size(sums); ++j) sums[j] += tile.weights[i] * tile.row(i)[j];
    }
    std::ranges::copy(sums, tile.sums);
  }
};
#else
struct PlainKernel {
  using Sums = hn::ScalableTag<std::int32_t>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Sums());
  static constexpr std::size_t kRows = 2;
  static constexpr std::size_t kBlocks = kWidth / 4;
  static constexpr std::size_t kMostLines = kWidth == 16 ? 5 : 1;

  template <std::size_t kLines>
  static void add(const Tile& tile) {
    constexpr std::size_t kRegisters = kLines * kCacheLine / kWidth;
    const Sums d;
    const hn::Repartition<std::int16_t, Sums> shorts;
    const hn::Rebind<std::int8_t, decltype(shorts)> bytes;
    hn::Vec<Sums> sums[kRegisters];
#pragma GCC unroll 20
    for (std::size_t r = 0; r < kRegisters; ++r) sums[r] = hn::LoadU(d, tile.sums + r * kWidth);
    for (std::size_t i = 0; i < tile.entries; i += kRows) {
      const auto weights = hn::BitCast(shorts, hn::Set(d, tile.weights[i] | tile.weights[i + 1] << 16));
      const auto weigh = [&](auto pairs) HWY_ATTR {
        auto rest = hn::Zero(d);
        const auto some = hn::ReorderWidenMulAccumulate(d, pairs, weights, hn::Zero(d), rest);
        return hn::RearrangeToOddPlusEven(some, rest);
      };
#pragma GCC unroll 10
      for (std::size_t r = 0; r < kRegisters; r += 2) {
        const auto a = hn::PromoteTo(shorts, hn::LoadU(bytes, tile.row(i) + r * kWidth));
        const auto b = hn::PromoteTo(shorts, hn::LoadU(bytes, tile.row(i + 1) + r * kWidth));
        sums[r] = hn::Add(sums[r], weigh(hn::InterleaveLower(shorts, a, b)));
        sums[r + 1] = hn::Add(sums[r + 1], weigh(hn::InterleaveUpper(shorts, a, b)));
      }
    }
#pragma GCC unroll 20
    for (std::size_t r = 0; r < kRegisters; ++r) hn::StoreU(sums[r], d, tile.sums + r * kWidth);
  }
};
#endif

#if HWY_TARGET == HWY_AVX3
// Highway 1.0 has no operation for VNNI's sum of four products of bytes.
struct VnniKernel {
  static constexpr std::size_t kRows = 4;
  static constexpr std::size_t kBlocks = 4;
  static constexpr std::size_t kMostLines = 5;

  template <std::size_t kLines>
  __attribute__((target(HWY_TARGET_STR ",avx512vnni"))) static void add(const Tile& tile) {
    // With the integers' own type, GCC keeps the sums in their registers.
    using Sums = std::int32_t __attribute__((vector_size(64)));
    Sums sums[4 * kLines];
#pragma GCC unroll 20
    for (std::size_t r = 0; r < 4 * kLines; ++r) sums[r] = Sums(_mm512_loadu_si512(tile.sums + 16 * r));
    for (std::size_t i = 0; i < tile.entries; i += kRows) {
      std::int32_t four = 0;
      std::memcpy(&four, tile.weights + i, sizeof four);
      const __m512i weights = _mm512_set1_epi32(four);
#pragma GCC unroll 5
      for (std::size_t line = 0; line < kLines; ++line) {
        const __m512i a = _mm512_loadu_si512(tile.row(i) + line * kCacheLine);
        const __m512i b = _mm512_loadu_si512(tile.row(i + 1) + line * kCacheLine);
        const __m512i c = _mm512_loadu_si512(tile.row(i + 2) + line * kCacheLine);
        const __m512i d = _mm512_loadu_si512(tile.row(i + 3) + line * kCacheLine);
        const __m512i ab[] = {_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)};
        const __m512i cd[] = {_mm512_unpacklo_epi8(c, d), _mm512_unpackhi_epi8(c, d)};
#pragma GCC unroll 2
        for (std::size_t half = 0; half < 2; ++half) {
          Sums& low = sums[4 * line + 2 * half];
          Sums& high = sums[4 * line + 2 * half + 1];
          low = Sums(_mm512_dpbusd_epi32(__m512i(low), weights, _mm512_unpacklo_epi16(ab[half], cd[half])));
          high = Sums(_mm512_dpbusd_epi32(__m512i(high), weights, _mm512_unpackhi_epi16(ab[half], cd[half])));
        }
      }
    }
#pragma GCC unroll 20
    for (std::size_t r = 0; r < 4 * kLines; ++r) _mm512_storeu_si512(tile.sums + 16 * r, __m512i(sums[r]));
  }
};
#endif

// Where a kernel leaves the sums of the four columns that start at this one.
template <class Kernel>
constexpr std::size_t place_of(std::size_t column) {
  const std::size_t four = column / 4 % (Kernel::kRows * Kernel::kBlocks);
  return column + 4 * (four % Kernel::kRows * Kernel::kBlocks + four / Kernel::kRows) - 4 * four;
}

template <class Kernel>
void add_tiles(Tile tile) {
  for (std::size_t left = tile.stride / kCacheLine; left > 0;) {
    const std::size_t lines = left >= Kernel::kMostLines ? Kernel::kMostLines : 1;
    if (lines > 1) {
      Kernel::template add<Kernel::kMostLines>(tile);
    } else {
      Kernel::template add<1>(tile);
    }
    tile.dense += lines * kCacheLine;
    tile.sums += lines * kCacheLine;
    left -= lines;
  }
}

template <class Kernel>
void multiply_with(const ByteRows& rows, const ByteMatrix& dense, Matrix<float> product) {
  // All rows pass over one stripe of the dense matrix at a time, which stays in the second-level cache.
  constexpr std::size_t kStripeBytes = 448 << 10;
  const std::size_t stride = dense.stride();
  const std::size_t stripe = kStripeBytes / stride;
  Arena arena;
  const Matrix<std::int32_t> sums = arena.matrix<std::int32_t>(rows.rows(), stride);
  std::vector<std::uint32_t> next(rows.offsets.begin(), rows.offsets.end());
  const bool reads_most = rows.columns.size() * stride > 2 * dense.codes.size();
  for (std::size_t limit = stripe; limit < dense.codes.size() / stride + stripe; limit += stripe) {
    // A stripe comes in faster in order than as the entries ask for it.
    const std::size_t stripe_end = reads_most ? std::min(limit * stride, dense.codes.size()) : 0;
    for (std::size_t at = (limit - stripe) * stride; at < stripe_end; at += kCacheLine) hwy::Prefetch(&dense.codes[at]);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      for (std::size_t line = 0; line < 4; ++line) {
        hwy::Prefetch(rows.columns.data() + next[i + 1] + line * kCacheLine / 2);
        hwy::Prefetch(rows.weights.data() + next[i + 1] + line * kCacheLine / 2);
      }
      const std::uint32_t begin = next[i];
      std::uint32_t end = begin;
      while (end < rows.offsets[i + 1] && rows.columns[end] < limit) end += kEntriesPerStep;
      if (end == begin) continue;
      next[i] = end;
      add_tiles<Kernel>(
          {&rows.columns[begin], &rows.weights[begin], end - begin, dense.codes.data(), stride, sums.row(i).data()});
    }
  }
  const hn::CappedTag<float, 4> d;
  const hn::RebindToSigned<decltype(d)> integers;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (std::size_t j = 0; j < dense.columns(); j += hn::Lanes(d)) {
      const auto sum = hn::ConvertTo(d, hn::LoadU(integers, &sums.row(i)[place_of<Kernel>(j)]));
      const auto step = hn::Mul(hn::Set(d, rows.steps[i]), hn::LoadU(d, &dense.steps[j]));
      hn::StoreU(hn::MulAdd(sum, step, hn::LoadU(d, &product.row(i)[j])), d, &product.row(i)[j]);
    }
  }
}

void multiply_bytes(const ByteRows& rows, const ByteMatrix& dense, Matrix<float> product) {
#if HWY_TARGET == HWY_AVX3
  if (__builtin_cpu_supports("avx512vnni")) return multiply_with<VnniKernel>(rows, dense, product);
#endif
  multiply_with<PlainKernel>(rows, dense, product);
}

// greatest = max(greatest, |x|)
void raise_to_magnitudes(std::span<const float> x, float* greatest) {
  const hn::ScalableTag<float> d;
  for (std::size_t j = 0; j < x.size(); j += hn::Lanes(d)) {
    hn::StoreU(hn::Max(hn::LoadU(d, greatest + j), hn::Abs(hn::LoadU(d, &x[j]))), d, greatest + j);
  }
}

// codes = round(x × factors)
void round_to_codes(std::span<const float> x, const float* factors, std::int8_t* codes) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<std::int8_t, decltype(d)> bytes;
  for (std::size_t j = 0; j < x.size(); j += hn::Lanes(d)) {
    const auto rounded = hn::NearestInt(hn::Mul(hn::LoadU(d, &x[j]), hn::LoadU(d, factors + j)));
    hn::StoreU(hn::DemoteTo(bytes, rounded), bytes, codes + j);
  }
}

// Narrows the columns, and rounds factor × the weights.
void round_entries(SparseRow row, float factor, std::uint16_t* columns, std::uint8_t* weights) {
  const auto step = [&]<class D>(D d, std::size_t i) HWY_ATTR {
    const hn::Rebind<std::uint16_t, D> shorts;
    const hn::Rebind<std::uint8_t, D> bytes;
    const auto wide = hn::BitCast(hn::RebindToSigned<D>(), hn::LoadU(hn::RebindToUnsigned<D>(), &row.columns[i]));
    const auto rounded = hn::NearestInt(hn::Mul(hn::LoadU(d, &row.weights[i]), hn::Set(d, factor)));
    hn::StoreU(hn::DemoteTo(shorts, wide), shorts, columns + i);
    hn::StoreU(hn::DemoteTo(bytes, rounded), bytes, weights + i);
  };
  const hn::ScalableTag<float> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= row.size(); i += hn::Lanes(d)) step(d, i);
  for (; i < row.size(); ++i) step(hn::CappedTag<float, 1>(), i);
}

}  // namespace freshet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet {

HWY_EXPORT(multiply_bytes);
HWY_EXPORT(raise_to_magnitudes);
HWY_EXPORT(round_to_codes);
HWY_EXPORT(round_entries);

void OwnedByteRows::append(SparseMatrix rows) {
  constexpr float kGreatestWeight = 255;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const SparseRow row = rows.row(i);
    const std::size_t begin = columns_.size();
    offsets_.push_back(begin + (row.size() + kEntriesPerStep - 1) / kEntriesPerStep * kEntriesPerStep);
    steps_.push_back(greatest_magnitude(row.weights) / kGreatestWeight);
    columns_.resize(offsets_.back());
    weights_.resize(offsets_.back());
    if (steps_.back() == 0) continue;
    HWY_DYNAMIC_DISPATCH(round_entries)(row, 1 / steps_.back(), &columns_[begin], &weights_[begin]);
    for (std::size_t at = begin + row.size(); at < columns_.size(); ++at) columns_[at] = columns_[at - 1];
  }
}

OwnedByteMatrix::OwnedByteMatrix(const ByteMatrix& other)
    : lines_(other.codes.size() / kCacheLine), steps_(other.steps.begin(), other.steps.end()) {
  copy_items(other.codes, reinterpret_cast<std::int8_t*>(lines_.data()));
}

template <class T>
void OwnedByteMatrix::round(Matrix<const T> matrix) {
  constexpr float kGreatestCode = 127;
  constexpr float kLeastMagnitude = 1e-30F;  // Whose inverse is still finite.
  std::vector<float> row(matrix.columns);
  steps_.assign(matrix.columns, kLeastMagnitude);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    scale(matrix.row(i), 1, row);
    HWY_DYNAMIC_DISPATCH(raise_to_magnitudes)(row, steps_.data());
  }
  scale(steps_, 1 / kGreatestCode, steps_);
  std::vector<float> factors(matrix.columns);
  std::ranges::transform(steps_, factors.begin(), [](float step) { return 1 / step; });
  const std::size_t lines_per_row = ByteMatrix::stride_for(matrix.columns) / kCacheLine;
  lines_.resize(matrix.rows * lines_per_row);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    scale(matrix.row(i), 1, row);
    HWY_DYNAMIC_DISPATCH(round_to_codes)
    (row, factors.data(), reinterpret_cast<std::int8_t*>(&lines_[i * lines_per_row]));
  }
}

void OwnedByteMatrix::assign(Matrix<const float> matrix) { round(matrix); }
void OwnedByteMatrix::assign(Matrix<const Half> matrix) { round(matrix); }

void add_product(const ByteRows& rows, const ByteMatrix& dense, Matrix<float> product) {
  if (rows.columns.empty()) return;
  HWY_DYNAMIC_DISPATCH(multiply_bytes)(rows, dense, product);
}

}  // namespace freshet
#endif
