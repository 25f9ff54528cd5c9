#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/primitives/bytes.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/random_index.hpp"

namespace freshet {

/// Where one text starts in each array of an index. A last row marks their ends.
struct TextRow {
  TextId id;
  ArticleId article;
  std::uint32_t tokens;  ///< Content words, less removed ones.
  std::uint64_t forms;
  std::uint64_t terms;
  std::uint64_t contexts;
};

/// The arrays of an index that go by text.
struct TextIndexView {
  std::span<const TextRow> rows;
  Bytes forms;
  Bytes terms;
  std::span<const Context> contexts;
};

/// One word of an index. Its postings start where the last word's end.
struct IndexedWord {
  WordId word;
  std::uint32_t postings_end;
};

/// A run of texts: for each its forms, its terms and the Context of each content word, and for each word its postings.
/// postings.hpp has the encodings. A word's random-index row is the sum of the contexts around its postings.
struct TextIndex {
  std::vector<TextRow> rows;
  Blob forms;
  Blob terms;
  std::vector<Context> contexts;
  std::vector<IndexedWord> words;  ///< In order of id.
  Blob postings;

  TextIndexView view() const { return {rows, forms, terms, contexts}; }
  Bytes postings_of(std::size_t rank) const {
    const std::uint32_t begin = rank == 0 ? 0 : words[rank - 1].postings_end;
    return Bytes(postings).subspan(begin, words[rank].postings_end - begin);
  }
};

/// What a form counts as.
struct IndexedForm {
  FormId id = kNo<FormId>;
  WordId word = kNo<WordId>;  ///< None for a stop word.
  IndexVector vector{};
  bool removed = false;
};

/// A token of a text to index: its place among the forms, doubled, plus one if it follows a sentence break.
using FormToken = std::uint32_t;

struct TextToIndex {
  TextId id;
  ArticleId article;
  std::span<const FormToken> tokens;
};

TextIndex index_texts(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms);

}  // namespace freshet
