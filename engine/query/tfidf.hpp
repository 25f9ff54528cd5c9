#pragma once

#include <span>
#include <vector>

#include "engine/query/nearest.hpp"
#include "engine/store/state.hpp"

namespace freshet {

/// The articles with the greatest exact TF-IDF cosine to the terms, of those that share one. The first call on an
/// epoch reads every article's terms.
std::vector<Match> nearest_by_tfidf(const State& state, std::span<const Term> terms, const Search& search);

}  // namespace freshet
