#include "operators/random_index.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "operators/algebra/pmi.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet {
namespace {

// Of an occurrence that its text does not repeat. Small enough that counters seldom spill.
constexpr std::uint16_t kFullWeight = 32;

std::vector<std::uint32_t> window_weights(std::uint32_t window, Weighting weighting) {
  if (window == 0) return std::vector<std::uint32_t>(kMaxWindow + 1, 1);
  std::vector<std::uint32_t> weights(window + 1);
  for (std::uint32_t distance = 1; distance <= window; ++distance) {
    weights[distance] = weighting == Weighting::kClassic ? window + 1 - distance : (window + distance / 2) / distance;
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

void add_column_totals(std::span<const Context> text, std::span<std::uint64_t> totals) {
  for (const Context context : text) totals[context.column()] += context.words();
}

RowAccumulator::RowAccumulator(std::uint32_t slots, std::uint32_t window, Weighting weighting)
    : within_sentence_(window == 0),
      weighting_(weighting),
      weights_(window_weights(window, weighting)),
      reach_(weights_.size() - 1),
      counters_(2 * slots),
      row_(2 * slots) {
  const std::uint32_t most = 2 * std::reduce(weights_.begin(), weights_.end()) * kFullWeight;
  occurrences_per_spill_ = std::numeric_limits<std::int32_t>::max() / most - kWaiting;
  waiting_.reserve(kWaiting);
}

std::uint16_t RowAccumulator::weight_for(std::uint32_t count) const {
  if (weighting_ == Weighting::kClassic) return 1;
  const auto halves = static_cast<std::uint16_t>(2 * kFullWeight / std::sqrt(static_cast<float>(count)));
  return std::max<std::uint16_t>((halves + 1) / 2, 1);
}

void RowAccumulator::add_copy(std::span<const Context> text, std::uint32_t position, std::uint16_t weight) {
  const std::size_t width = 2 * reach_ + 1;
  copies_.resize(kWaiting * width);
  const std::uint32_t before = std::min(position, reach());
  const auto window = text.subspan(position - before).first(before + std::min(text.size() - position, reach_ + 1));
  Context* const copy = &copies_[waiting_.size() * width];
  std::ranges::copy(window, copy);
  add({copy, window.size()}, before, weight);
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
  if (within_sentence_) cut_at_sentences();
  std::uint32_t* const counters = counters_.data();
  if (weighting_ == Weighting::kDamped) {
    count_waiting([=](Context context, std::uint32_t weight) { counters[context.column()] += weight; });
  } else {
    count_waiting([=, minus = counters + counters_.size() / 2](Context context, std::uint32_t weight) {
      counters[context.plus()] += weight;
      minus[context.minus()] += weight;
    });
  }
  occurrences_ += waiting_.size();
  waiting_.clear();
  if (occurrences_ >= occurrences_per_spill_) spill();
}

void RowAccumulator::cut_at_sentences() {
  for (auto& [centre, before, after, weight] : waiting_) {
    std::uint8_t back = 0;
    while (back < before && !(centre - back)->after_break()) ++back;
    std::uint8_t forth = 0;
    while (forth < after && !centre[forth + 1].after_break()) ++forth;
    before = back;
    after = forth;
  }
}

template <class Count>
void RowAccumulator::count_waiting(Count count) const {
  constexpr std::size_t kAhead = 16;
  const std::span<const Occurrence> waiting = waiting_;
  const std::uint32_t* const weights = weights_.data();
  for (std::size_t i = 0; i < waiting.size() + kAhead; ++i) {
    if (i < waiting.size()) {
      __builtin_prefetch(waiting[i].centre - waiting[i].before);
      __builtin_prefetch(waiting[i].centre);
      __builtin_prefetch(waiting[i].centre + waiting[i].after);
    }
    if (i < kAhead) continue;
    const auto [centre, before, after, own] = waiting[i - kAhead];
    const auto add = [&, own = own](Context context, std::size_t distance) {
      count(context, own * weights[distance] * context.words());
    };
    for (std::size_t distance = 1; distance <= before; ++distance) add(*(centre - distance), distance);
    for (std::size_t distance = 1; distance <= after; ++distance) add(centre[distance], distance);
  }
}

void RowAccumulator::spill() {
  spilled_.resize(counters_.size());
  for (std::size_t slot = 0; slot < counters_.size(); ++slot) spilled_[slot] += counters_[slot];
  std::ranges::fill(counters_, 0);
  occurrences_ = 0;
}

}  // namespace freshet
