#include "operators/random_index.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "operators/algebra/kernels.hpp"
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

float ClassicRow::inverse_signal() const {
  const float square = dot(values, values);
  return square == 0 ? 0 : 1 / std::sqrt(std::max(square - noise, square / 2));
}

std::vector<float> fold_row(std::span<const float> row) {
  std::vector<float> folded(std::min(padded(row.size()), kMostComponents));
  for (; !row.empty(); row = row.subspan(std::min(row.size(), folded.size()))) {
    add_scaled(row.first(std::min(row.size(), folded.size())), 1, folded);
  }
  normalize(folded);
  return folded;
}

RowProducts::RowProducts(std::span<const float> query, std::uint32_t window)
    : query_(query), within_sentence_(window == 0) {
  const std::vector<std::uint32_t> by_distance = window_weights(window, Weighting::kClassic);
  const auto reach = static_cast<std::uint32_t>(by_distance.size() - 1);
  for (std::uint32_t distance = 1; distance <= reach; ++distance) {
    shifts_.insert(shifts_.end(), {reach - distance, reach + distance});
    weights_.insert(weights_.end(), 2, static_cast<float>(by_distance[distance]));
  }
}

std::span<const float> RowProducts::of(std::span<const Context> text) {
  own_.resize(text.size());
  std::ranges::transform(text, own_.begin(), [&](Context word) { return query_[word.plus()] - query_[word.minus()]; });
  sums_.resize(text.size() + kLanes);
  std::size_t begin = 0;
  for (std::size_t end = 1; within_sentence_ && end < text.size(); ++end) {
    if (text[end].after_break()) add_window(std::exchange(begin, end), end);
  }
  add_window(begin, text.size());
  return std::span(sums_).first(text.size());
}

// A convolution, as a sum of the rows of a matrix in which each is the last one shifted by a word.
void RowProducts::add_window(std::size_t begin, std::size_t end) {
  const std::size_t reach = shifts_.size() / 2;
  const std::size_t width = padded(end - begin);
  shifted_.assign(width + 2 * reach, 0);
  std::copy(own_.data() + begin, own_.data() + end, &shifted_[reach]);
  std::fill_n(sums_.data() + begin, width, 0.0F);
  add_rows({shifts_, weights_}, Matrix<const float>{shifted_.data(), 2 * reach + 1, width, 1},
           std::span(sums_).subspan(begin, width));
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
  for (std::uint32_t count = 1; count < first_weights_.size(); ++count) first_weights_[count] = weight_of(count);
}

std::uint16_t RowAccumulator::weight_of(std::uint32_t count) const {
  if (weighting_ == Weighting::kClassic) return 1;
  const auto halves = static_cast<std::uint16_t>(2 * kFullWeight / std::sqrt(static_cast<float>(count)));
  return std::max<std::uint16_t>((halves + 1) / 2, 1);
}

void RowAccumulator::add_copy(std::span<const Context> text, std::uint32_t position, std::uint16_t weight,
                              std::uint32_t length) {
  const std::size_t width = 2 * reach_ + 1;
  copies_.resize(kWaiting * width);
  const std::uint32_t before = std::min(position, reach());
  const auto after = text.subspan(position + length);
  Context* const copy = &copies_[waiting_.size() * width];
  Context* const end = copy_items(after.first(std::min(after.size(), reach_)),
                                  copy_items(text.subspan(position - before, before + 1), copy));
  add({copy, end}, before, weight);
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

void RowAccumulator::take_classic(std::uint64_t occurrences, std::uint64_t one_in, ClassicRow& row) {
  const std::span<const float> counters = take();
  row.values.assign(counters.begin(), counters.begin() + std::ssize(counters) / 2);
  add_scaled(counters.last(row.values.size()), -1, row.values);
  // Each occurrence brings a +1 and a -1 from every neighbour on both sides. A sentence has no fixed number of those.
  const float squared_weights =
      within_sentence_ ? 0 : std::inner_product(weights_.begin(), weights_.end(), weights_.begin(), 0.0F);
  const float share = 1 / static_cast<float>(one_in);
  row.noise = 4 * squared_weights * static_cast<float>(occurrences) * share * (1 - share);
}

void RowAccumulator::take_positive_pmi(std::span<const float> slot_scales, OwnedSparseMatrix& rows) {
  drain();
  if (!spilled_.empty()) return append_positive_pmi(take(), slot_scales, rows);
  freshet::take_positive_pmi(counters_, slot_scales, rows);
  occurrences_ = 0;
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
  for (auto& [first, to_last, before, after, weight] : waiting_) {
    std::uint8_t back = 0;
    while (back < before && !(first - back)->after_break()) ++back;
    std::uint8_t forth = 0;
    while (forth < after && !first[to_last + forth + 1].after_break()) ++forth;
    before = back;
    after = forth;
  }
}

template <class Count>
void RowAccumulator::count_waiting(Count count) const {
  constexpr std::size_t kAhead = 16;
  const std::span<const Occurrence> waiting = waiting_;
  const std::uint32_t* const weights = weights_.data();
  const auto add = [=](Context context, std::uint32_t weight) { count(context, weight & -context.words()); };
  for (std::size_t i = 0; i < waiting.size() + kAhead; ++i) {
    if (i < waiting.size()) {
      __builtin_prefetch(waiting[i].first - waiting[i].before);
      __builtin_prefetch(waiting[i].first);
      __builtin_prefetch(waiting[i].first + waiting[i].to_last + waiting[i].after);
    }
    if (i < kAhead) continue;
    const auto [first, to_last, before, after, own] = waiting[i - kAhead];
    const Context* const last = first + to_last;
    const std::size_t both = std::min(before, after);
    for (std::size_t distance = 1; distance <= both; ++distance) {
      const std::uint32_t weight = own * weights[distance];
      add(*(first - distance), weight);
      add(last[distance], weight);
    }
    for (std::size_t distance = both + 1; distance <= before; ++distance) {
      add(*(first - distance), own * weights[distance]);
    }
    for (std::size_t distance = both + 1; distance <= after; ++distance) add(last[distance], own * weights[distance]);
  }
}

void RowAccumulator::spill() {
  spilled_.resize(counters_.size());
  for (std::size_t slot = 0; slot < counters_.size(); ++slot) spilled_[slot] += counters_[slot];
  std::ranges::fill(counters_, 0);
  occurrences_ = 0;
}

}  // namespace freshet
