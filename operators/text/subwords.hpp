#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "operators/algebra/top.hpp"

namespace freshet {

/// Finds the words that share the most runs of three to five letters with another, rare runs counting most.
class SubwordIndex {
 public:
  explicit SubwordIndex(std::span<const std::string_view> words);

  /// The `count` that are most like the word, and any that tie with the last, by their places among the words. A score
  /// is about the share of the word that they spell.
  std::vector<Match> alike(std::string_view word, std::size_t count) const;

 private:
  std::span<const std::uint32_t> places_of(std::uint32_t bucket) const;

  // Only trigrams are indexed, by their places in all the words end to end. A longer run is found as a phrase would be.
  std::vector<std::uint32_t> starts_;  // Of each bucket of trigrams, in `places_`.
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> word_at_;  // By place.
  std::vector<float> runs_;             // How many each word has.
};

}  // namespace freshet
