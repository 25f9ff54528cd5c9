#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/lsm/workspace.hpp"
#include "engine/store/state.hpp"
#include "operators/algebra/arena.hpp"
#include "operators/primitives/parallel.hpp"
#include "operators/random_index.hpp"

namespace freshet {

inline constexpr std::uint64_t kAllOccurrences = ~std::uint64_t{0};

/// More occurrences no longer change a word's vector, and in a large corpus they are most of the text.
inline constexpr std::uint64_t kEnoughOccurrences = 8192;

/// Some of a word's occurrences.
struct Sample {
  /// At most about `most` of the `count` that a word has.
  static Sample of(std::uint64_t count, std::uint64_t most) { return {count / most + 1}; }

  /// About one in this many, by their places in their texts, which are the same in every store.
  std::uint64_t one_in = 1;
  /// Ends with the text that brings them to this many, which depends on the order of the texts.
  std::uint64_t limit = kAllOccurrences;
};

/// The texts as the random index sees them: a Context for each content word. The texts must outlive it. Safe to use
/// from any thread.
class Contexts {
 public:
  static constexpr std::uint64_t kAllWords = ~std::uint64_t{0};

  /// Where some content words in a row begin.
  struct Run {
    TextPlace text;
    std::uint32_t position;
    std::uint32_t count;  ///< How often the text has them.
    std::uint32_t key;    ///< A Sample takes the lowest.
  };

  /// Decodes what each call needs.
  explicit Contexts(const Texts& texts) : texts_(texts), table_(texts.form_table()) {}
  /// Decodes the first segments at once, into four bytes a word, as long as they have at most that many words in all.
  Contexts(const Texts& texts, std::uint64_t most_words, const Arena::Source& memory, const Parallel& parallel);

  /// Visits a sample of the word's occurrences, some at a time. The visitor may change them.
  void for_each_run(WordId word, Sample sample, const std::function<void(std::span<Run>)>& visit) const;
  /// Moves those of a thinner sample to the front, and returns them.
  static std::span<Run> thin(std::span<Run> runs, std::uint64_t one_in);

  /// Adds what is before and after each run of `length` words, as if that were one word.
  void accumulate(std::span<const Run> runs, std::uint32_t length, RowAccumulator& row) const;
  /// Adds the word's occurrences to a row.
  void accumulate(WordId word, RowAccumulator& row, Sample sample = {}) const;
  /// Sums the row of a word with that `count` from about `most` of its occurrences, or from all.
  void sum_classic_row(WordId word, std::uint64_t count, std::uint64_t most, RowAccumulator& counters,
                       ClassicRow& row) const;

  /// How often the texts, or one in `step` of them, have each Context::column().
  std::vector<std::uint64_t> column_totals(std::size_t columns, std::size_t step, const Parallel& parallel) const;

 private:
  class Decoder;

  // The texts of one segment. Their starts are in its rows too, but take a fifth of the cache here.
  struct Decoded {
    Scratch<Context> contexts;
    Scratch<std::uint64_t> starts;

    std::span<Context> operator[](std::uint32_t row) const {
      return contexts.subspan(starts[row], starts[row + 1] - starts[row]);
    }
  };

  const Texts& texts_;
  const FormTable& table_;
  std::vector<Decoded> decoded_;  // Of the first segments.
};

/// Random-index rows, weighted by positive PMI. The scales must outlive it.
class WeightedRows {
 public:
  WeightedRows(const State& state, std::span<const float> slot_scales);

  /// Where the next row is summed.
  RowAccumulator& counters() { return counters_; }
  void end_row();
  const OwnedByteRows& rows() const { return rows_; }

 private:
  std::span<const float> slot_scales_;
  RowAccumulator counters_;
  OwnedSparseMatrix weighted_;
  OwnedByteRows rows_;
};

/// The words' unit vectors in the basis of the state's views.
OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words);

}  // namespace freshet
