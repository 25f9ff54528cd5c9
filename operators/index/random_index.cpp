#include "operators/index/random_index.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "operators/hash.hpp"
#include "operators/vectors/pmi.hpp"

namespace freshet {
namespace {

std::vector<std::uint32_t> window_weights(std::uint32_t window, Weighting weighting) {
  if (window == 0) return std::vector<std::uint32_t>(kMaxWindow + 1, 1);
  std::vector<std::uint32_t> weights(window + 1);
  for (std::uint32_t distance = 1; distance <= window; ++distance) {
    weights[distance] = weighting == Weighting::kClassic || getenv("X_LINEAR") ? window + 1 - distance
                                                                               : (window + distance / 2) / distance;
  }
  return weights;
}

}  // namespace

IndexVector IndexVector::of(std::string_view lemma, std::uint32_t slots) {
  const std::uint64_t hash = hash64(lemma);
  const auto plus = static_cast<std::uint32_t>(hash) % slots;
  // Never the same slot, where the two would cancel.
  const auto minus = (plus + 1 + static_cast<std::uint32_t>(hash >> 32) % (slots - 1)) % slots;
  return {static_cast<std::uint16_t>(plus), static_cast<std::uint16_t>(minus)};
}

RowAccumulator::RowAccumulator(std::uint32_t slots, std::uint32_t window, Weighting weighting)
    : slots_(slots),
      within_sentence_(window == 0),
      weighting_(weighting),
      weights_(window_weights(window, weighting)),
      counters_(2 * slots),
      row_(2 * slots) {
  const std::uint32_t most =
      2 * std::reduce(weights_.begin(), weights_.end()) * Context::kFullWeight * Context::kFullWeight;
  occurrences_per_spill_ = std::numeric_limits<std::int32_t>::max() / most - kWaiting;
  waiting_.reserve(kWaiting);
}

std::span<const float> RowAccumulator::take() {
  drain();
  if (spilled_.empty()) {
    take_counters(counters_, row_);
  } else {
    spill();
    std::ranges::transform(spilled_, row_.begin(), [](std::uint64_t count) { return static_cast<float>(count); });
    spilled_.clear();
  }
  occurrences_ = 0;
  return row_;
}

void RowAccumulator::drain() {
  weighting_ == Weighting::kClassic ? count_waiting<Weighting::kClassic>() : count_waiting<Weighting::kDamped>();
  occurrences_ += waiting_.size();
  waiting_.clear();
  if (occurrences_ >= occurrences_per_spill_) spill();
}

static const auto X_TABLE = [] {
  std::vector<std::uint32_t> t(64);
  const double a = getenv("X_CENTRE") ? atof(getenv("X_CENTRE")) : 1,
               b = getenv("X_CONTEXT") ? atof(getenv("X_CONTEXT")) : 1;
  for (int i = 1; i < 32; ++i) {
    t[i] = std::lround(31 * std::pow(i / 31.0, a));
    t[32 + i] = std::lround(31 * std::pow(i / 31.0, b));
  }
  return t;
}();

template <Weighting kWeighting>
void RowAccumulator::count_waiting() {
  constexpr std::size_t kAhead = 6;
  std::uint32_t* const plus = counters_.data();
  std::uint32_t* const minus = plus + slots_;
  const std::uint32_t* const weights = weights_.data();
  const auto fetch = [&](std::size_t i) {
    if (i >= waiting_.size()) return;
    __builtin_prefetch(waiting_[i].centre - waiting_[i].before);
    __builtin_prefetch(waiting_[i].centre);
    __builtin_prefetch(waiting_[i].centre + waiting_[i].after);
  };
  for (std::size_t i = 0; i < kAhead; ++i) fetch(i);
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    fetch(i + kAhead);
    auto [centre, before, after] = waiting_[i];
    if (within_sentence_) {
      std::uint32_t back = 0;
      while (back < before && !(centre - back)->after_break()) ++back;
      std::uint32_t forth = 0;
      while (forth < after && !centre[forth + 1].after_break()) ++forth;
      before = back;
      after = forth;
    }
    const std::uint32_t own = X_TABLE[centre->weight()];
    const auto count = [&](Context context, std::uint32_t weight) {
      weight *=
          kWeighting == Weighting::kDamped ? own * X_TABLE[32 + context.weight()] : std::min(context.weight(), 1U);
      plus[context.plus()] += weight;
      minus[context.minus()] += weight;
    };
    for (std::uint32_t distance = 1; distance <= before; ++distance) count(*(centre - distance), weights[distance]);
    for (std::uint32_t distance = 1; distance <= after; ++distance) count(centre[distance], weights[distance]);
  }
}

void RowAccumulator::spill() {
  spilled_.resize(counters_.size());
  for (std::size_t slot = 0; slot < counters_.size(); ++slot) spilled_[slot] += counters_[slot];
  std::ranges::fill(counters_, 0);
  occurrences_ = 0;
}

void add_slot_totals(std::span<const Context> text, std::span<std::uint64_t> totals) {
  for (const Context context : text) {
    totals[context.plus()] += X_TABLE[32 + context.weight()];
    totals[totals.size() / 2 + context.minus()] += X_TABLE[32 + context.weight()];
  }
}

}  // namespace freshet
