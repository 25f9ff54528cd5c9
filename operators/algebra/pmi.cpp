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

HWY_INLINE auto load_counts(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE auto load_counts(const std::uint32_t* from) {
  return hn::ConvertTo(kFloats, hn::BitCast(kIntegers, hn::LoadU(kColumns, from)));
}

// Where a row's positive PMI goes. Each has room for a register beyond the row.
struct PmiOutput {
  std::uint32_t* occupied;
  std::uint32_t* columns;
  float* weights;
};

// Keeps the columns whose share of the row times their scale is above 1, and then takes the logarithms of those. A row
// that is not const is left as zeros. Returns how many weights are positive.
template <class Count>
std::size_t positive_pmi(std::span<Count> row, const float* scales, PmiOutput out) {
  // Most words are rare and most of their registers empty, so a first pass lists the others.
  const std::size_t whole = row.size() / kWidth * kWidth;
  std::size_t occupied = 0;
  auto totals = hn::Zero(kFloats);
  for (std::uint32_t i = 0; i < whole; i += kWidth) {
    const auto counts = load_counts(&row[i]);
    totals = hn::Add(totals, counts);
    out.occupied[occupied] = i;
    occupied += hn::AllTrue(kFloats, hn::Eq(counts, hn::Zero(kFloats))) ? 0 : 1;
  }
  const float total = std::accumulate(row.begin() + whole, row.end(), hn::GetLane(hn::SumOfLanes(kFloats, totals)));
  if (total == 0) return 0;

  const auto one = hn::Set(kFloats, 1);
  const auto share = hn::Set(kFloats, 1 / total);
  const auto lanes = hn::Iota(kColumns, 0);
  std::size_t kept = 0;
  for (const std::uint32_t i : std::span(out.occupied, occupied)) {
    const auto ratio = hn::Mul(hn::Mul(load_counts(&row[i]), share), hn::LoadU(kFloats, scales + i));
    if constexpr (!std::is_const_v<Count>) hn::StoreU(hn::Zero(kColumns), kColumns, &row[i]);
    const auto positive = hn::Gt(ratio, one);
    const auto columns = hn::Add(lanes, hn::Set(kColumns, i));
    hn::StoreU(hn::Compress(ratio, positive), kFloats, out.weights + kept);
    hn::StoreU(hn::Compress(columns, hn::RebindMask(kColumns, positive)), kColumns, out.columns + kept);
    kept += hn::CountTrue(kFloats, positive);
  }
  for (std::size_t i = whole; i < row.size(); ++i) {
    out.weights[kept] = static_cast<float>(row[i]) / total * scales[i];
    out.columns[kept] = static_cast<std::uint32_t>(i);
    if (out.weights[kept] > 1) ++kept;
    if constexpr (!std::is_const_v<Count>) row[i] = 0;
  }
  hn::StoreU(one, kFloats, out.weights + kept);
  for (std::size_t i = 0; i < kept; i += kWidth) {
    hn::StoreU(hn::Log(kFloats, hn::LoadU(kFloats, out.weights + i)), kFloats, out.weights + i);
  }
  return kept;
}

template <class Count>
void append_pmi(std::span<Count> row, std::span<const float> slot_scales, OwnedSparseMatrix& rows) {
  const std::size_t room = row.size() + kLanes;
  const auto places = std::make_unique_for_overwrite<std::uint32_t[]>(room + room / kWidth);
  const auto weights = std::make_unique_for_overwrite<float[]>(room);
  const std::size_t kept = positive_pmi(row, slot_scales.data(), {places.get() + room, places.get(), weights.get()});
  normalize({weights.get(), kept});
  rows.columns.insert(rows.columns.end(), places.get(), places.get() + kept);
  rows.weights.insert(rows.weights.end(), weights.get(), weights.get() + kept);
  rows.end_row();
}

void pmi_of_floats(std::span<const float> row, std::span<const float> slot_scales, OwnedSparseMatrix& rows) {
  append_pmi(row, slot_scales, rows);
}

void pmi_of_counters(std::span<std::uint32_t> row, std::span<const float> slot_scales, OwnedSparseMatrix& rows) {
  append_pmi(row, slot_scales, rows);
}

}  // namespace freshet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet {

HWY_EXPORT(move_counters);
HWY_EXPORT(pmi_of_floats);
HWY_EXPORT(pmi_of_counters);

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
  HWY_DYNAMIC_DISPATCH(pmi_of_floats)(row, slot_scales, rows);
}

void take_positive_pmi(std::span<std::uint32_t> counters, std::span<const float> slot_scales, OwnedSparseMatrix& rows) {
  HWY_DYNAMIC_DISPATCH(pmi_of_counters)(counters, slot_scales, rows);
}

}  // namespace freshet
#endif
