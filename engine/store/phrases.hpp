// Where a phrase stands in the stored texts.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/occurrences.hpp"
#include "operators/phrases.hpp"

namespace freshet {

/// Whether a gap joins words as a space does.
bool joins_words(std::string_view gap);

/// Gives the token that the store counts a written one as, if it occurs.
using TokenFinder = std::function<std::optional<PhraseToken>(std::string_view written)>;

/// Empty if the text has too many tokens or lines to be a phrase, or a token that does not occur.
Phrase parse_phrase(std::string_view text, const TokenFinder& find);

/// Its lemmas and minor tokens, with a space between them.
std::string lemma_of(const Catalogue& catalogue, const Phrase& phrase);
/// Its distinct content words.
std::vector<Term> terms_in(const Phrase& phrase);
float stickiness(const State& state, const Phrase& phrase, std::uint64_t occurrences);

/// Tells whether a phrase stands at some place of a text, in any of its words' forms. The state must outlive it.
class PhraseReader {
 public:
  explicit PhraseReader(const State& state);

  /// The phrase's forms, if it stands there with its token of that `rank` at forms[at]. Otherwise empty.
  std::span<const FormId> match(const Phrase& phrase, std::size_t rank, std::span<const FormId> forms,
                                std::size_t at) const;
  /// The same, for its first content word at that position of the excerpt's text.
  std::span<const FormId> match(const Phrase& phrase, const Excerpt& excerpt, std::span<const FormId> forms,
                                std::uint32_t position) const;

 private:
  const FormTable* table_;
  std::vector<FormId> joiners_;
};

/// Gets an occurrence whose centre is the first of the phrase's `length` forms.
using PhraseVisitor = std::function<void(const Occurrence&, std::size_t length)>;

/// As for_each_occurrence() of a word. It looks at a bounded number of places, however common the words, and returns
/// how often the phrase occurs as far as those tell.
std::uint64_t sample_phrase(const State& state, const Phrase& phrase, std::size_t limit, std::size_t reach,
                            const PhraseVisitor& visit, const std::function<bool(ArticleId)>& within = {});

/// Its exact count and articles.
WordEntry count_phrase(const State& state, const Phrase& phrase);

}  // namespace freshet
