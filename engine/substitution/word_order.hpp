#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/substitution/reading.hpp"
#include "operators/substitution/frames.hpp"
#include "operators/substitution/traits.hpp"

namespace freshet::substitution {

/// What the corpus's word order says of one place in a sentence. Nothing of it is stored: each word's frames are
/// counted in a sample of its occurrences when a question needs them.
class WordOrder {
 public:
  /// The state outlives this. `target` is the marked word's lemma.
  WordOrder(const State& state, const Passage& passage, std::string_view target);

  /// About how often the corpus has the rarest pair of words in a phrase.
  float count_phrase(std::string_view phrase) const;
  /// Sets a candidate's traits of word order. Safe to call from many threads.
  void describe(std::string_view lemma, Traits& traits) const;

 private:
  /// A token of a question, as all the symbols that it may be in the corpus.
  struct Unit {
    std::vector<Symbol> symbols;
    float count = 0;
    std::shared_ptr<const FrameRow> row;  ///< Only of a content word.

    /// The share of its occurrences that the row has counted.
    float sampled() const { return row ? static_cast<float>(row->occurrences) / count : 0; }
  };

  /// How often a sample has something, and how often it would by chance.
  struct Tally {
    float seen = 0;
    float expected = 0;

    float fit() const { return damped_pmi(seen, expected); }
  };

  Unit word_unit(WordId word) const;
  Unit form_unit(std::span<const std::string> spellings) const;
  Unit lemma_unit(std::string_view lemma) const;
  Unit piece_unit(const Passage::Piece& piece) const;
  std::array<Unit, 2> nearest_units(std::span<const Passage::Piece> side) const;

  float count_of(Symbol symbol) const;
  /// Of `other` in a slot beside `word`, from whichever of their samples is the fuller.
  Tally tally(const Unit& word, Slot slot, const Unit& other) const;
  static float pair_fit(const Unit& word, Slot pair, const Unit& first, const Unit& second);

  const State* state_;
  Lemmatizer lemmatizer_;
  float tokens_;
  Unit target_;
  FrameProfile profile_;  ///< The target's.
  std::array<Unit, 2> before_;
  std::array<Unit, 2> after_;
  std::vector<std::pair<Unit, float>> near_;  ///< Content words, and their weights.
};

}  // namespace freshet::substitution
