#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "operators/algebra/matrix.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/substitution/part_of_speech.hpp"

namespace freshet::substitution {

/// What the corpus knows of a word of the dictionary.
struct CorpusWord {
  std::uint64_t count = 0;
  std::span<const Half> vector;  ///< Of unit length; empty if the word has none.
  WordId id = kNo<WordId>;
};

/// A content word near the target.
struct Clue {
  std::string_view lemma;
  float weight;
};

/// A request for substitutes, with the means to answer it.
struct Question {
  Sentence sentence;
  Usage usage;
  std::vector<Clue> clues;
  // Each of unit length or zero, and as wide as the corpus's vectors.
  std::vector<float> target;
  std::vector<float> context;  ///< Of the clues.

  std::function<CorpusWord(std::string_view word)> look_up;
  /// Of a word and the target, before retrofitting; 0 if either has no vector.
  std::function<float(WordId)> dense_cosine;
};

}  // namespace freshet::substitution
