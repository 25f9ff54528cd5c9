#include "operators/tfidf.hpp"

#include <bit>

#include "operators/primitives/hash.hpp"

namespace freshet {

std::vector<Term> count_distinct(std::span<const WordId> words) {
  // An open hash table of places among the terms, at most half full. Place 0 marks a free slot.
  std::vector<std::uint32_t> places(std::bit_ceil(2 * words.size() + 2));
  const int shift = std::countl_zero(places.size() - 1);
  std::vector<Term> terms(words.size() + 1);
  std::uint32_t distinct = 0;
  for (const WordId word : words) {
    terms[0].word = word;  // So that the search ends at a free slot too.
    std::size_t slot = raw(word) * kGoldenRatio >> shift;
    while (terms[places[slot]].word != word) slot = (slot + 1) & (places.size() - 1);
    // Half of a text's words are new, which no branch could predict.
    const std::uint32_t is_new = places[slot] == 0 ? 1 : 0;
    distinct += is_new;
    Term& term = terms[places[slot] += is_new * distinct];
    term = {word, term.count + 1};
  }
  return {terms.begin() + 1, terms.begin() + 1 + distinct};
}

}  // namespace freshet
