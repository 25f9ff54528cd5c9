#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/store/segment.hpp"
#include "operators/index/postings.hpp"
#include "operators/index/random_index.hpp"

namespace freshet {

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
