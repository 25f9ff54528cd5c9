#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace freshet {

inline constexpr std::uint32_t kMaxSlots = 8192;
/// In content words each way. It also bounds a window that is the sentence.
inline constexpr std::uint32_t kMaxWindow = 100;

/// Where a word's index vector has its +1 and its -1.
struct IndexVector {
  std::uint16_t plus;
  std::uint16_t minus;

  static IndexVector of(std::string_view lemma, std::uint32_t slots);
  bool operator==(const IndexVector&) const = default;
};

/// One content word of a text, as all that its neighbours' rows need of it.
class Context {
 public:
  static constexpr std::uint32_t kFullWeight = 31;

  /// The gap that a removed word leaves.
  Context() = default;
  /// Of a word that its text has `count` times, and that so weighs kFullWeight / √count.
  Context(IndexVector vector, std::uint32_t count)
      : bits_(vector.plus | std::uint32_t{vector.minus} << kSlotBits | weight_for(count) << kWeightShift) {}

  void set_after_break(bool after_break) { bits_ |= after_break ? kBreakBit : 0; }

  std::uint32_t plus() const { return bits_ & (kMaxSlots - 1); }
  std::uint32_t minus() const { return bits_ >> kSlotBits & (kMaxSlots - 1); }
  /// 0 for a gap.
  std::uint32_t weight() const { return bits_ >> kWeightShift; }
  bool after_break() const { return (bits_ & kBreakBit) != 0; }
  bool operator==(const Context&) const = default;

 private:
  static constexpr unsigned kSlotBits = 13;
  static constexpr std::uint32_t kBreakBit = 1U << 2 * kSlotBits;
  static constexpr unsigned kWeightShift = 2 * kSlotBits + 1;

  static std::uint32_t weight_for(std::uint32_t count) {
    return std::max(static_cast<std::uint32_t>(2 * kFullWeight / std::sqrt(static_cast<float>(count)) + 1) / 2, 1U);
  }

  std::uint32_t bits_ = 0;
};

enum class Weighting {
  /// The window's weights fall by one with each step.
  kClassic,
  /// They fall as 1/distance, and a word that a text repeats counts for less each time. For dense vectors.
  kDamped,
};

/// Adds to each counter of `totals` how much of the text is its context, under Weighting::kDamped.
void add_slot_totals(std::span<const Context> text, std::span<std::uint64_t> totals);

/// Sums one word's row: its `slots` plus counters, then as many minus counters. Exact, in any order.
class RowAccumulator {
 public:
  /// A `window` of 0 is the sentence.
  RowAccumulator(std::uint32_t slots, std::uint32_t window, Weighting weighting);

  /// How far from an occurrence add() may read.
  std::uint32_t reach() const { return static_cast<std::uint32_t>(weights_.size()) - 1; }

  /// Adds the neighbours of text[position]. The sum is put off until they have been fetched from memory, so the
  /// text must last until take().
  void add(std::span<const Context> text, std::uint32_t position) {
    const auto after = static_cast<std::uint32_t>(text.size()) - 1 - position;
    waiting_.push_back({&text[position], position < reach() ? position : reach(), after < reach() ? after : reach()});
    if (waiting_.size() == kWaiting) drain();
  }

  /// The row, until the next call. Starts a new one.
  std::span<const float> take();

 private:
  struct Occurrence {
    const Context* centre;
    std::uint32_t before;
    std::uint32_t after;
  };
  static constexpr std::size_t kWaiting = 256;

  void drain();
  template <Weighting kWeighting>
  void count_waiting();
  void spill();

  std::uint32_t slots_;
  bool within_sentence_;
  Weighting weighting_;
  std::vector<std::uint32_t> weights_;  // By distance.
  std::vector<Occurrence> waiting_;
  // 32-bit counters fit the first-level cache. They spill into 64 bits before any could wrap.
  std::vector<std::uint32_t> counters_;
  std::vector<std::uint64_t> spilled_;
  std::size_t occurrences_per_spill_;
  std::size_t occurrences_ = 0;
  std::vector<float> row_;
};

}  // namespace freshet
