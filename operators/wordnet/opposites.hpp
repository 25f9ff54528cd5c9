#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "operators/wordnet/senses.hpp"

namespace freshet::wordnet {

/// The words that mean the opposite of one word: its antonyms ("big", "little"), their near synonyms ("tiny"), and
/// its negations by a prefix ("unhappy"), which are known without WordNet too.
class Opposites {
 public:
  /// `senses` outlives this.
  Opposites(const Senses& senses, std::string_view lemma);

  bool contains(std::string_view lemma) const;

 private:
  const Senses* senses_;
  std::string lemma_;
  // Sorted synsets.
  std::vector<std::uint32_t> antonyms_;
  std::vector<std::uint32_t> like_antonyms_;
  std::vector<std::uint32_t> like_itself_;
};

}  // namespace freshet::wordnet
