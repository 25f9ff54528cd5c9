#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "operators/primitives/ids.hpp"

namespace freshet {

// Where a query's terms stand in one text. A place is a form's, where the text is read, or else a position.

/// A term of the query, by its number, at a place in the text.
struct Hit {
  std::uint32_t place;
  std::uint32_t term;
};

/// Tells which terms a word stands for.
class TermFinder {
 public:
  using Entry = std::pair<WordId, std::uint32_t>;

  explicit TermFinder(std::vector<Entry> terms);

  std::span<const Entry> find(WordId word) const {
    return maybe_[raw(word) % maybe_.size()] ? look_up(word) : std::span<const Entry>();
  }

 private:
  std::span<const Entry> look_up(WordId word) const;

  std::bitset<4096> maybe_;   // By the low bits of a word's id. It rules out nearly all of a text.
  std::vector<Entry> terms_;  // In order.
};

/// The places [begin, end) of a text.
struct Passage {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  float score = 0;  ///< The sum of the weights of its distinct terms.
};

/// The first of the best runs of hits that fit in `width` places. Empty if there are no hits.
Passage best_passage(std::span<const Hit> hits, std::span<const float> weights, std::uint32_t width);

/// Two terms, of which the second follows the first in the query.
using TermPair = std::pair<std::uint32_t, std::uint32_t>;

/// How often the text has each of the pairs, which are in order, with at most one position between them.
std::vector<std::uint32_t> count_pairs(std::span<const Hit> hits, std::span<const TermPair> pairs);

}  // namespace freshet
