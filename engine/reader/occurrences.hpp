// Where a word or a phrase stands in the texts.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "engine/reader/tags.hpp"

namespace freshet {

/// Tells whether a phrase stands at some place of a text. The reader must outlive it.
class PhraseMatcher {
 public:
  /// Unless it is `for_phrases` it matches single tokens only, and is quicker to make.
  explicit PhraseMatcher(const Reader& reader, bool for_phrases = true);

  /// The phrase's forms, if it stands there with its token of that `rank` at forms[at]. Otherwise empty. Whether a form
  /// is the token of some rank is for fits(rank, form) to say.
  template <class Fits>
  std::span<const FormId> match(const Phrase& phrase, std::size_t rank, std::span<const FormId> forms, std::size_t at,
                                Fits fits) const {
    if (!fits(rank, forms[at])) return {};
    std::size_t first = at;
    for (std::size_t i = rank; i > 0; --i) {
      if (!step(forms, first, kBack, phrase[i]) || !fits(i - 1, forms[first])) return {};
    }
    std::size_t last = at;
    for (std::size_t i = rank + 1; i < phrase.size(); ++i) {
      if (!step(forms, last, 1, phrase[i]) || !fits(i, forms[last])) return {};
    }
    return forms.subspan(first, last + 1 - first);
  }

  /// In any of its words' forms, with its first content word, or else its first token, at forms[at].
  std::span<const FormId> match(const Phrase& phrase, std::span<const FormId> forms, std::size_t at) const;

  /// The place among an excerpt's forms of the content word at that position of its text.
  std::size_t place_of(std::uint32_t position, const Excerpt& excerpt, std::span<const FormId> forms) const;

 private:
  static constexpr std::size_t kBack = ~std::size_t{0};  // Below zero, a place wraps around.

  // Moves to the next token in one direction, over any gap that may come before `later`.
  bool step(std::span<const FormId> forms, std::size_t& place, std::size_t direction, PhraseToken later) const;

  const FormTable& table_;
  std::vector<FormId> joiners_;
};

struct Occurrence {
  ArticleId article;
  std::span<const FormId> forms;  ///< The phrase and what is around it. They last for the visit.
  std::size_t start;              ///< The phrase's place among them,
  std::size_t length;             ///< and its forms.
};

struct Sampling {
  std::size_t limit;
  std::size_t reach = 0;  ///< Forms on each side of an occurrence.
  TagFilter tags;         ///< Only the articles that pass it count.
};

/// Visits an even sample of the occurrences of a phrase or a word, of which any prefix is even too. The sample and its
/// order are the same in every store with the same records. It reads a bounded amount of text, however common the words
/// are, and returns how often the phrase occurs as far as that tells.
std::uint64_t sample_occurrences(const Reader& reader, const Phrase& phrase, const Sampling& sampling,
                                 const std::function<void(const Occurrence&)>& visit);

struct PhraseCount {
  std::uint64_t occurrences = 0;
  std::uint64_t articles = 0;
  bool estimated = false;
};

/// Unless it has to be `exact`, a very common phrase is counted in a sample of the texts.
PhraseCount count_occurrences(const Reader& reader, const Phrase& phrase, bool exact, const TagFilter& tags = {});

/// Whether an article that passes the filter has the word or the phrase. True at once if all articles pass.
bool occurs_within(const Reader& reader, const Phrase& phrase, const TagFilter& tags);

/// The raw ids of the words with a vector in the articles that pass, in order. None unless those have little text.
std::optional<std::vector<std::uint32_t>> words_within(const Reader& reader, const TagFilter& tags);

}  // namespace freshet
