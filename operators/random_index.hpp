#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "operators/algebra/matrix.hpp"

namespace freshet {

inline constexpr std::uint32_t kMaxSlots = 1 << 15;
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
  /// The gap that a removed word leaves.
  Context() = default;
  explicit Context(IndexVector vector) : bits_(kWordBit | std::uint32_t{vector.plus} << kSlotBits | vector.minus) {}

  void set_after_break(bool after_break) { bits_ |= after_break ? kBreakBit : 0; }

  std::uint32_t plus() const { return bits_ >> kSlotBits & (kMaxSlots - 1); }
  std::uint32_t minus() const { return bits_ & (kMaxSlots - 1); }
  /// One of twice as many columns as there are slots. Giving a word one counter out of all, and not one in each half,
  /// makes vectors as good with half the work.
  std::uint32_t column() const { return 2 * plus() + minus() % 2; }
  /// 1, or 0 for a gap.
  std::uint32_t words() const { return bits_ / kWordBit; }
  bool after_break() const { return (bits_ & kBreakBit) != 0; }
  bool operator==(const Context&) const = default;

 private:
  static constexpr unsigned kSlotBits = 15;
  static constexpr std::uint32_t kBreakBit = 1U << 30;
  static constexpr std::uint32_t kWordBit = 1U << 31;

  std::uint32_t bits_ = 0;
};

enum class Weighting {
  /// The plus counters, then the minus counters. The window's weights fall by one with each step.
  kClassic,
  /// For dense vectors: a counter for each Context::column(). The weights fall as 1/distance, and each of the n
  /// occurrences that a text has of the word weighs 1/√n.
  kDamped,
};

/// Adds to the total of each Context::column() how often the text has it.
void add_column_totals(std::span<const Context> text, std::span<std::uint64_t> totals);

/// The plus counters of Weighting::kClassic less the minus counters, from some of a word's occurrences.
struct ClassicRow {
  /// What gives it unit length but for the noise, so that its cosines are those of the whole row.
  float inverse_signal() const;

  std::vector<float> values;
  float noise = 0;  ///< What leaving occurrences out has added to its squared length.
};

/// Adds up the slots that are kMostComponents apart. Slots are picked by a hash, so that is a random projection.
std::vector<float> fold_row(std::span<const float> row);

/// A classic row is linear, so its product with a query is a sum over the word's occurrences. This finds what each word
/// of a text adds to that, in one pass and with no row.
class RowProducts {
 public:
  /// The query has a value for each slot, and must outlive this. A `window` of 0 is the sentence.
  RowProducts(std::span<const float> query, std::uint32_t window);

  /// One for each word, until the next call.
  std::span<const float> of(std::span<const Context> text);

 private:
  void add_window(std::size_t begin, std::size_t end);

  std::span<const float> query_;
  bool within_sentence_;
  std::vector<std::uint32_t> shifts_;  // Where each neighbour lies in a window, and its weight.
  std::vector<float> weights_;
  std::vector<float> own_;  // The product of each word's index vector.
  std::vector<float> shifted_;
  std::vector<float> sums_;
};

/// Sums one word's row of 2 × `slots` counters. Exact, in any order.
class RowAccumulator {
 public:
  /// A `window` of 0 is the sentence.
  RowAccumulator(std::uint32_t slots, std::uint32_t window, Weighting weighting);

  /// What each occurrence weighs in a text that has the word that often.
  std::uint16_t weight_for(std::uint32_t count) const {
    return count < first_weights_.size() ? first_weights_[count] : weight_of(count);
  }

  /// Adds the neighbours of the `length` words from text[position] on, as if those were one. The sum is put off until
  /// they have been fetched from memory, so the text must last until take().
  void add(std::span<const Context> text, std::uint32_t position, std::uint16_t weight, std::uint32_t length = 1) {
    const auto within_reach = [&](std::size_t words) { return static_cast<std::uint8_t>(std::min(words, reach_)); };
    waiting_.push_back(
        {&text[position], length - 1, within_reach(position), within_reach(text.size() - length - position), weight});
    if (waiting_.size() == kWaiting) drain();
  }
  /// As add(), for a text that does not last.
  void add_copy(std::span<const Context> text, std::uint32_t position, std::uint16_t weight, std::uint32_t length = 1);

  /// The most neighbours on each side that count.
  std::uint32_t reach() const { return static_cast<std::uint32_t>(reach_); }

  /// The row, until the next call. Starts a new one.
  std::span<const float> take();
  /// In place of take(), for a sample of one in so many of `occurrences`.
  void take_classic(std::uint64_t occurrences, std::uint64_t one_in, ClassicRow& row);
  /// As append_positive_pmi() of take(), but quicker.
  void take_positive_pmi(std::span<const float> slot_scales, OwnedSparseMatrix& rows);

 private:
  struct Occurrence {
    const Context* first;
    std::uint32_t to_last;
    std::uint8_t before;
    std::uint8_t after;
    std::uint16_t weight;
  };
  static constexpr std::size_t kWaiting = 1024;

  std::uint16_t weight_of(std::uint32_t count) const;
  void drain();
  void cut_at_sentences();
  template <class Count>
  void count_waiting(Count count) const;
  void spill();

  bool within_sentence_;
  Weighting weighting_;
  std::vector<std::uint32_t> weights_;  // By distance.
  std::size_t reach_;
  std::array<std::uint16_t, 32> first_weights_{};  // By count.
  std::vector<Occurrence> waiting_;
  std::vector<Context> copies_;  // Room for the window of each that waits.
  // 32-bit counters stay near the core. They spill into 64 bits before any could wrap.
  std::vector<std::uint32_t> counters_;
  std::vector<std::uint64_t> spilled_;
  std::size_t occurrences_per_spill_;
  std::size_t occurrences_ = 0;
  std::vector<float> row_;
};

}  // namespace freshet
