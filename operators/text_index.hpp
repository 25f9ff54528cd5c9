#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/forms.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet {

/// Where one text starts in each array of an index. A last row marks their ends.
struct TextRow {
  TextId id;
  ArticleId article;
  std::uint32_t tokens;  ///< Content words, less removed ones.
  std::uint64_t forms;
  std::uint32_t checkpoints;
  std::uint32_t seed;       ///< For sampling. It depends on the record alone, and so is the same in every store.
  std::uint64_t positions;  ///< The content words of all texts before it, removed ones too.
};

/// A pseudo-random number for a place in a text, the same in every store with that record. A sample takes the lowest.
inline std::uint64_t sampling_key(const TextRow& row, std::uint32_t position) {
  constexpr std::uint64_t kSeedMixer = 0xD6E8FEB86659FD93;
  return (std::uint64_t{row.seed} + row.tokens) * kSeedMixer + position * kGoldenRatio;
}

/// Some of a text's forms, encoded.
struct Excerpt {
  Bytes forms;
  std::uint32_t position;  ///< Of its first content word in the text.
  std::uint32_t words;     ///< Its content words.
};

/// The arrays of an index that go by text.
struct TextIndexView {
  std::span<const TextRow> rows;
  Bytes forms;
  /// The offset in its text's forms of each content word at a multiple of kCheckpointInterval, but for the first.
  std::span<const std::uint32_t> checkpoints;
};

/// What a text can be found by, beside its words: a term of its title, or a tag.
using Label = std::uint64_t;

constexpr Label title_label(std::uint32_t title_term) { return title_term; }
constexpr Label tag_label(TagId tag) { return Label{1} << 32 | raw(tag); }

std::vector<Label> labels_of(std::span<const std::uint32_t> title_terms, std::span<const TagId> tags);

/// Posting lists in order of key, which is a WordId or a Label.
struct PostingLists {
  struct Entry {
    std::uint64_t key;
    std::size_t end;
  };

  Bytes list(std::size_t rank) const {
    const std::size_t begin = rank == 0 ? 0 : entries[rank - 1].end;
    return Bytes(bytes).subspan(begin, entries[rank].end - begin);
  }

  std::vector<Entry> entries;
  Blob bytes;
};

/// The term and document frequencies of some texts.
struct TermCounts {
  struct Word {
    WordId id;
    bool is_stop_word;
    std::uint32_t count;
    std::uint32_t texts;
  };

  std::vector<std::uint32_t> forms;  ///< How often the texts have each of the forms.
  std::vector<Word> words;           ///< Those that have postings.
};

/// A run of texts with their inverted index. A word's random-index row is the sum of the contexts around its postings.
struct TextIndex {
  std::vector<TextRow> rows;
  Blob forms;
  std::vector<std::uint32_t> checkpoints;
  PostingLists words;  ///< Only those of content words have positions.
  PostingLists labels;
  TermCounts counts;

  TextIndexView view() const { return {rows, forms, checkpoints}; }
};

/// A form of some texts to index.
struct IndexedForm {
  FormId id = kNo<FormId>;
  WordId word = kNo<WordId>;
  FormKind kind = FormKind::kGap;
  bool removed = false;

  /// Whether its word has counts and postings.
  bool is_counted() const { return word != kNo<WordId> && !removed; }
};

/// A token or a gap of a text to index, as its place among their forms.
using FormNumber = std::uint32_t;

struct TextToIndex {
  TextId id;
  ArticleId article;
  std::uint32_t seed = 0;
  std::vector<Label> labels;  ///< Distinct.
  std::span<const FormNumber> forms;
};

TextIndex index_texts(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms);

}  // namespace freshet
