#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/substitution/reading.hpp"
#include "operators/substitution/frames.hpp"

namespace freshet::substitution {

/// A token of a question, with the symbols that it may be in the corpus and their counts.
struct CountedToken {
  std::vector<Symbol> symbols;
  float count = 0;
  std::shared_ptr<const FrameRow> row;  ///< Its frames, if it is a content word.

  /// The share of its occurrences that the row has counted.
  float sampled() const { return row ? static_cast<float>(row->occurrences) / count : 0; }
};

/// How often a sample has something, and how often it would by chance.
struct Evidence {
  float seen = 0;
  float expected = 0;

  float fit() const { return damped_pmi(seen, expected); }
};

/// Finds a question's tokens in the corpus. No frames are stored: a word's are counted in a sample of its occurrences
/// when a question needs them. Safe to use from any thread.
class TokenCounter {
 public:
  /// The reader outlives this.
  explicit TokenCounter(const Reader& reader);

  CountedToken of_word(WordId word) const;
  CountedToken of_lemma(std::string_view lemma) const;
  CountedToken of_piece(const MarkedContext::Piece& piece) const;
  /// It has no frames.
  CountedToken of_symbol(Symbol symbol) const { return {{symbol}, count_of(symbol)}; }

  /// The symbol's share of all tokens.
  float share_of(Symbol symbol) const { return count_of(symbol) / tokens_; }
  /// How often `other` fills a slot beside `word`, by whichever of their samples is the fuller.
  Evidence evidence(const CountedToken& word, Slot slot, const CountedToken& other) const;
  /// About how often the corpus has the rarest pair of words in a phrase.
  float count_phrase(std::string_view phrase) const;

 private:
  CountedToken of_spellings(std::span<const std::string> spellings) const;
  float count_of(Symbol symbol) const;

  const Reader& reader_;
  const Vocabulary& vocabulary_;
  float tokens_;
};

}  // namespace freshet::substitution
