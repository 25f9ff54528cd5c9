#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/store/views.hpp"
#include "operators/algebra/top.hpp"
#include "operators/postings.hpp"

namespace freshet {

struct Search {
  std::size_t count = 10;
  bool exact = false;
  /// Whether a raw id may be in the answer. Asked only of promising ones.
  std::function<bool(std::uint32_t id)> accepts = [](std::uint32_t) { return true; };
  /// Score only the `count` nearest sketches, for a caller that wants many near words but no particular one.
  bool rough = false;
  /// Of a search for articles: the only ones that may be in the answer, in order. All are scored.
  std::optional<std::vector<std::uint32_t>> among;
  /// Of a search for words: those whose sum the query is, if it is one.
  std::vector<Term> terms;
};

/// The vectors with the greatest cosine to a unit vector of any length, best first. Unless the search is exact, only
/// those whose sketches are near the query's are scored.
std::vector<Match> nearest(const VectorSpace& space, std::span<const float> query, const Search& search);

}  // namespace freshet
