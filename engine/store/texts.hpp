#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/lsm/table.hpp"
#include "operators/postings.hpp"
#include "operators/random_index.hpp"
#include "operators/text_index.hpp"

namespace freshet {

/// The postings are the file's table 0, by WordId. These sections follow it.
enum class SegmentSection : std::uint64_t { kRows = section_of(1, TablePart::kShape), kForms, kTerms, kContexts };

/// A file of texts with their index, as TextIndex describes them.
class Segment {
 public:
  explicit Segment(SharedFile file);

  const SharedFile& file() const { return file_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size() / sizeof(TextRow) - 1); }

  /// The row, and the next, where its data end.
  std::span<const TextRow> bounds(std::uint32_t row) const { return rows_.items<TextRow>(row, 2); }
  const TextRow& row(std::uint32_t row) const { return rows_.items<TextRow>(row, 1)[0]; }

  Bytes forms(std::uint32_t row) const;
  Bytes terms(std::uint32_t row) const;
  std::span<const Context> contexts(std::uint32_t row) const {
    const auto ends = bounds(row);
    return contexts_.items<Context>(ends[0].contexts, ends[1].contexts - ends[0].contexts);
  }
  const Table& postings() const { return postings_; }

  /// About the bytes that the rows [begin, end) take up.
  std::uint64_t weight(std::uint32_t begin, std::uint32_t end) const;

  /// Checks all of the file.
  TextIndexView view() const;

 private:
  SharedFile file_;
  Section rows_;
  Section forms_;
  Section terms_;
  Section contexts_;
  Table postings_;
};

/// A segment as of one epoch.
struct LiveSegment {
  std::shared_ptr<const Segment> segment;
  /// Of texts that have been replaced or retracted.
  std::uint64_t dead_weight = 0;
  std::shared_ptr<const std::vector<std::uint64_t>> dead_rows;  ///< A bit for each row; null while all are live.

  bool is_dead(std::uint32_t row) const { return dead_rows && ((*dead_rows)[row / 64] >> row % 64 & 1) != 0; }
};

/// One word's occurrences in one article.
struct Posting {
  ArticleId article;
  std::uint32_t count;
  std::uint32_t length;  ///< The article's Record::tokens.
};

inline constexpr std::uint64_t kAllOccurrences = ~std::uint64_t{0};

/// Some of a word's occurrences.
struct Sample {
  /// About one in this many, by their places in their texts, which are the same in every store.
  std::uint64_t one_in = 1;
  /// Ends with the text that brings them to this many, which depends on the order of the texts.
  std::uint64_t limit = kAllOccurrences;
};

/// What each article said, and where each word occurs. Record::text names a text.
class Texts {
 public:
  struct Place {
    std::size_t segment;
    std::uint32_t row;
  };

  Texts() = default;
  explicit Texts(std::vector<LiveSegment> segments) : segments_(std::move(segments)) {}

  /// In order of their texts' ids.
  const std::vector<LiveSegment>& segments() const { return segments_; }
  Place locate(TextId text) const;

  /// Its words as written, with stop words and kSentenceBreak.
  std::vector<FormId> forms(TextId text) const;
  /// Its distinct content words, in order of id.
  std::vector<Term> terms(TextId text) const;
  /// The same, for for_each_term().
  Bytes encoded_terms(TextId text) const;

  /// The articles that have the word, in no order.
  std::vector<Posting> postings(WordId word) const;

  /// Adds the word's occurrences to a row.
  void accumulate(WordId word, RowAccumulator& row, Sample sample = {}) const;

 private:
  std::vector<LiveSegment> segments_;
};

}  // namespace freshet
