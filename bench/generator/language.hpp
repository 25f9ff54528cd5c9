#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "random.hpp"

namespace freshet::generator {

/// A short word, of a fixed size so that copying it takes no branch.
struct Word {
  std::array<char, 31> letters{};
  std::uint8_t size = 0;
};

/// An invented language with English stop words, whose other words are known by their rank in frequency.
class Language {
 public:
  Language();

  const Word& stop_word(Random& random) const { return stop_words_[random.below(kTableSize)]; }

  /// Follows Zipf's law, with a steeper tail that has no end, so that the vocabulary grows by Heaps' law.
  std::uint64_t rank(Random& random) const;

  /// A syllable for each six bits, the lowest first. Different ranks below 2^54 are spelt differently.
  static Word spell(std::uint64_t rank);

 private:
  static constexpr std::size_t kTableSize = 1024;

  std::array<Word, kTableSize> stop_words_;
  std::array<double, kTableSize> rank_quantiles_;
};

/// Moves a rank, of a word or an article, to one nearby that belongs to `topic`.
///
/// Topics are the leaves of a binary tree over the lowest bits. A rare rank takes all of its topic's bits, and a common
/// one only the first few, which related topics share. Ranks move by a few percent, so their law is kept.
std::uint64_t within_topic(std::uint64_t rank, std::uint64_t topic);

}  // namespace freshet::generator
