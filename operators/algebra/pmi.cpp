#include "operators/algebra/pmi.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "operators/algebra/kernels.hpp"
#include "operators/primitives/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/algebra/pmi.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each target.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

const hn::ScalableTag<float> kFloats;
const hn::ScalableTag<std::int32_t> kIntegers;
const hn::ScalableTag<std::uint32_t> kColumns;
constexpr std::size_t kWidth = hn::MaxLanes(kFloats);

void move_counters(std::span<std::uint32_t> counters, std::span<float> row) {
  std::size_t i = 0;
  for (; i + kWidth <= counters.size(); i += kWidth) {
    hn::StoreU(hn::ConvertTo(kFloats, hn::BitCast(kIntegers, hn::LoadU(kColumns, &counters[i]))), kFloats, &row[i]);
    hn::StoreU(hn::Zero(kColumns), kColumns, &counters[i]);
  }
  for (; i < counters.size(); ++i) {
    row[i] = static_cast<float>(counters[i]);
    counters[i] = 0;
  }
}

HWY_INLINE float total_of(std::span<const float> row) {
  auto even = hn::Zero(kFloats);
  auto odd = hn::Zero(kFloats);
  std::size_t i = 0;
  for (; i + 2 * kWidth <= row.size(); i += 2 * kWidth) {
    even = hn::Add(even, hn::LoadU(kFloats, &row[i]));
    odd = hn::Add(odd, hn::LoadU(kFloats, &row[i + kWidth]));
  }
  return std::accumulate(row.data() + i, row.data() + row.size(),
                         hn::GetLane(hn::SumOfLanes(kFloats, hn::Add(even, odd))));
}

// Keeps the columns whose share of the row times their scale is above 1, and then takes the logarithms of those.
// The outputs have room for a register beyond the row. Returns how many weights are positive.
std::size_t positive_pmi(std::span<const float> row, const float* scales, std::uint32_t* columns, float* weights) {
  const float total = total_of(row);
  if (total == 0) return 0;
  const auto one = hn::Set(kFloats, 1);
  const auto share = hn::Set(kFloats, 1 / total);
  auto column = hn::Iota(kColumns, 0);
  std::size_t kept = 0;
  std::size_t i = 0;
  for (; i + kWidth <= row.size(); i += kWidth) {
    const auto ratio = hn::Mul(hn::Mul(hn::LoadU(kFloats, &row[i]), share), hn::LoadU(kFloats, scales + i));
    const auto positive = hn::Gt(ratio, one);
    hn::StoreU(hn::Compress(ratio, positive), kFloats, weights + kept);
    hn::StoreU(hn::Compress(column, hn::RebindMask(kColumns, positive)), kColumns, columns + kept);
    kept += hn::CountTrue(kFloats, positive);
    column = hn::Add(column, hn::Set(kColumns, kWidth));
  }
  for (; i < row.size(); ++i) {
    weights[kept] = row[i] / total * scales[i];
    columns[kept] = static_cast<std::uint32_t>(i);
    if (weights[kept] > 1) ++kept;
  }
  hn::StoreU(one, kFloats, weights + kept);
  for (i = 0; i < kept; i += kWidth) {
    hn::StoreU(hn::Log(kFloats, hn::LoadU(kFloats, weights + i)), kFloats, weights + i);
  }
  return kept;
}

}  // namespace freshet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet {

HWY_EXPORT(move_counters);
HWY_EXPORT(positive_pmi);

void take_counters(std::span<std::uint32_t> counters, std::span<float> row) {
  HWY_DYNAMIC_DISPATCH(move_counters)(counters, row);
}

std::vector<float> slot_scales_of(std::span<const std::uint64_t> totals) {
  constexpr double kSmoothing = 0.75;  // Keeps rare contexts from dominating, as in word2vec.
  std::vector<double> smoothed(totals.size());
  std::ranges::transform(totals, smoothed.begin(),
                         [](auto total) { return std::pow(static_cast<double>(total), kSmoothing); });
  const double sum = std::accumulate(smoothed.begin(), smoothed.end(), 0.0);
  std::vector<float> scales(totals.size());
  std::ranges::transform(smoothed, scales.begin(), [&](double x) { return x > 0 ? static_cast<float>(sum / x) : 0; });
  return scales;
}

void append_positive_pmi(std::span<const float> row, std::span<const float> slot_scales, OwnedSparseMatrix& rows) {
  const auto columns = std::make_unique_for_overwrite<std::uint32_t[]>(row.size() + kLanes);
  const auto weights = std::make_unique_for_overwrite<float[]>(row.size() + kLanes);
  const std::size_t kept = HWY_DYNAMIC_DISPATCH(positive_pmi)(row, slot_scales.data(), columns.get(), weights.get());
  normalize({weights.get(), kept});
  rows.columns.insert(rows.columns.end(), columns.get(), columns.get() + kept);
  rows.weights.insert(rows.weights.end(), weights.get(), weights.get() + kept);
  rows.end_row();
}

}  // namespace freshet
#endif
