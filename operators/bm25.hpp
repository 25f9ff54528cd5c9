#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "operators/algebra/top.hpp"
#include "operators/postings.hpp"

namespace freshet {

/// BM25 (Robertson and Zaragoza, 2009) with its customary constants, and with the title as a second field.
class Bm25 {
 public:
  /// How soon more occurrences stop counting, and how far a text's length discounts them.
  static constexpr float kK1 = 1.2F;
  static constexpr float kB = 0.75F;
  /// A term in the title counts as this many in a text of average length.
  static constexpr float kTitleOccurrences = 2;

  Bm25(std::uint64_t articles, std::uint64_t tokens);

  /// What a term can add at most, if that many articles have it.
  float weight(std::uint64_t articles_with_term) const;
  /// 1 for a text of average length.
  float length_norm(std::uint32_t tokens) const { return 1 - kB + per_token_ * static_cast<float>(tokens); }
  /// The share of its weight that a term earns, which is below 1.
  static float saturation(float frequency, float norm) { return frequency / (frequency + kK1 * norm); }

 private:
  double articles_;
  float per_token_;
};

/// The places at even steps along one posting list.
struct SkipList {
  static constexpr std::uint32_t kStep = 32;

  explicit SkipList(PostingReader reader);
  std::size_t bytes() const { return std::span(skips).size_bytes(); }

  std::vector<PostingSkip> skips;  ///< The last is a sentinel, past every row.
};

/// A place in a posting list, which only moves forward.
class PostingCursor {
 public:
  /// The row of a cursor that has passed its last.
  static constexpr std::uint32_t kEnd = ~0U;

  /// `skips` are of the same list, or null.
  PostingCursor(PostingReader reader, std::shared_ptr<const SkipList> skips);

  /// The texts in the whole list.
  std::uint32_t size() const { return reader_.size(); }
  std::uint32_t row() const { return row_; }
  std::uint32_t count() const { return reader_.count(); }
  /// It stands at the same row, for reading positions.
  const PostingReader& reader() const { return reader_; }
  /// What it holds beside itself.
  std::size_t bytes() const { return list_ ? sizeof(SkipList) + list_->bytes() : 0; }

  /// Fetches the next postings and skips from memory.
  void prefetch() const;

  /// Visits each row and count before `end`, and moves past them.
  template <class Visit>
  void read_until(std::uint32_t end, Visit visit) {
    if (row_ < end) row_ = reader_.read_until(end, visit) ? reader_.row() : kEnd;
  }
  /// Moves to the first row that is not below the target.
  void advance(std::uint32_t target) {
    if (row_ < target) skip_to(target);
  }

 private:
  void next() { row_ = reader_.next() ? reader_.row() : kEnd; }
  void skip_to(std::uint32_t target);

  PostingReader reader_;
  std::shared_ptr<const SkipList> list_;
  const PostingSkip* skip_ = nullptr;  // The first that has not been passed over.
  std::uint32_t row_ = 0;
};

/// The posting lists of one segment that count as one term.
struct TermCursor {
  struct Word {
    PostingCursor postings;
    float share;  ///< What one occurrence counts.
  };

  /// The first row that any of the lists stands at.
  std::uint32_t row() const;
  void advance(std::uint32_t target);
  /// Advances to the row, and tells whether any of the lists has it.
  bool reaches(std::uint32_t target) {
    advance(target);
    return row() == target;
  }

  float weight = 0;
  std::vector<Word> words;
  std::vector<PostingCursor> titles;
};

/// A query on one segment.
struct RowQuery {
  /// Whether the row is not excluded, and is accepted. Rows are asked about in order.
  bool allows(std::uint32_t row);

  std::vector<TermCursor> terms;     ///< Heaviest first.
  std::vector<TermCursor> required;  ///< A row must be in each of these,
  std::vector<TermCursor> excluded;  ///< and in none of these.
  /// Asked last, and only of a row that would enter the top.
  std::function<bool(std::uint32_t row)> accepts;
};

/// Offers `top` every row that could enter it, as `first_id` plus the row. It is MaxScore (Turtle and Flood, 1995):
/// once the lightest terms together cannot lift a row over the bar, they are only looked up for the rows that the
/// others find. `lengths` has the tokens of each row.
void score_rows(RowQuery query, const Bm25& bm25, std::span<const std::uint32_t> lengths, std::uint32_t first_id,
                Top& top);

/// Whether any row is in every list of `required`, and is accepted.
bool has_row(std::span<TermCursor> required, const std::function<bool(std::uint32_t row)>& accepts);

}  // namespace freshet
