#pragma once

#include <span>
#include <vector>

#include "engine/query/nearest.hpp"
#include "engine/store/state.hpp"

namespace freshet {

// The space ri. A row has a value for each slot.

std::vector<float> classic_row(const State& state, WordId word);

/// In a large store, a search that has terms and is not exact scores only words that are near them in `dense`. Any
/// other takes a pass over the texts, and the first on an epoch also sums every row for its length.
std::vector<Match> nearest_classic_rows(const State& state, std::span<const float> query, const Search& search);

}  // namespace freshet
