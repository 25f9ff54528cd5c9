// The stored texts and their posting lists.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/store/caches.hpp"
#include "engine/store/form_table.hpp"
#include "operators/algebra/top.hpp"
#include "operators/bm25.hpp"
#include "operators/text_index.hpp"

namespace freshet {

struct LiveSegment;
class State;

/// What a pass over a long posting list needs of each text, by row, in few enough bytes to stay in the cache.
struct TextNorms {
  std::size_t bytes() const { return keys.size() * (sizeof(std::uint8_t) + sizeof(float) + sizeof(ArticleId)); }

  std::vector<std::uint8_t> keys;  ///< The top byte of its sampling_key().
  std::vector<float> log_lengths;  ///< The logarithm of TextRow::tokens.
  std::vector<ArticleId> articles;
};

/// The TextRow::tokens of each text, by row.
struct TextLengths {
  std::size_t bytes() const { return std::span(tokens).size_bytes(); }

  std::vector<std::uint32_t> tokens;
};

/// A run of texts that are indexed together, as Lucene's LeafReader is. A text's *number* in its epoch is first() plus
/// its row. Rows and lists include the texts that have been replaced or removed.
class Leaf {
 public:
  Leaf(const LiveSegment& live, std::uint32_t first, const SharedCacheBudget& budget);

  std::uint32_t first() const { return first_; }
  std::uint32_t size() const { return size_; }
  bool is_live(std::uint32_t row) const { return dead_ == nullptr || (dead_[row / 64] >> row % 64 & 1) == 0; }
  const TextRow& row(std::uint32_t row) const;
  std::span<const TextRow> rows() const;
  std::shared_ptr<const TextNorms> norms() const;
  std::shared_ptr<const TextLengths> lengths() const;

  /// The forms from the checkpoint before one position to that after another; by default the whole text.
  Excerpt excerpt(std::uint32_t row, std::uint32_t first = 0, std::uint32_t last = ~0U) const;

  std::optional<PostingReader> postings(WordId word) const;
  std::optional<PostingReader> postings(Label label) const;
  bool has_live(Label label) const;
  /// Fetches what finding their lists will read, which is quicker for all at once.
  void prefetch(std::span<const WordId> words) const;
  /// The same lists, for skipping through.
  std::optional<PostingCursor> cursor(WordId word) const;
  std::optional<PostingCursor> cursor(Label label) const;

 private:
  const LiveSegment* live_;
  const SharedCacheBudget* budget_;
  const std::uint64_t* dead_;
  std::uint32_t first_;
  std::uint32_t size_;
};

/// The texts of one epoch, which must outlive it.
class Corpus {
 public:
  explicit Corpus(const State& state);

  std::span<const Leaf> leaves() const { return leaves_; }
  /// Texts' numbers are below this.
  std::uint32_t size() const { return leaves_.empty() ? 0 : leaves_.back().first() + leaves_.back().size(); }
  /// The place among the leaves of the one that has the text.
  std::size_t place_of(std::uint32_t text) const;
  const Leaf& leaf_of(std::uint32_t text) const { return leaves_[place_of(text)]; }
  std::uint32_t text_of(ArticleId article) const;
  ArticleId article_of(std::uint32_t text) const;
  /// As Articles::order() has their articles.
  TieOrder order() const;

  /// The list in each leaf.
  std::vector<std::optional<PostingCursor>> cursors(WordId word) const;
  std::vector<std::optional<PostingCursor>> cursors(Label label) const;

  const FormTable& form_table() const;
  /// A whole text, for a FormDecoder.
  Bytes encoded(std::uint32_t text) const;
  /// A text's distinct content words, in order of first occurrence.
  std::vector<Term> terms(std::uint32_t text) const;
  /// Some forms in a row, as they are written.
  std::string written(std::span<const FormId> forms) const;

  /// Whether any article has it.
  bool has_tag(TagId tag) const;
  /// How many articles have each tag, by its id. Reads the lists of all tags.
  std::vector<std::uint32_t> tag_counts() const;

  /// Of some forms, which never change. It is kept for as long as the oldest leaf is, which there must be.
  std::shared_ptr<const PartIndex> kept_parts(std::uint64_t key, const std::function<PartIndex()>& make) const;

 private:
  const State& state_;
  std::vector<Leaf> leaves_;
};

}  // namespace freshet
