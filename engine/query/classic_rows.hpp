#pragma once

#include <span>
#include <vector>

#include "engine/query/nearest.hpp"
#include "engine/store/state.hpp"

namespace freshet {

// The space ri. A row has a value for each slot.

std::vector<float> classic_row(const State& state, WordId word);

/// Exact. It takes one pass over the texts, and the first call on an epoch also sums every row for its length.
std::vector<Match> nearest_classic_rows(const State& state, std::span<const float> query, const Search& search);

}  // namespace freshet
