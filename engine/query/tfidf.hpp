#pragma once

#include <span>
#include <vector>

#include "engine/query/nearest.hpp"
#include "engine/store/state.hpp"

namespace freshet {

/// The articles with the greatest exact TF-IDF cosine to the terms, of those that share one. It reads the terms only
/// of those that could be among them. Unless the search is exact, it judges that by the lengths in the views.
std::vector<Match> nearest_by_tfidf(const State& state, std::span<const Term> terms, const Search& search);

}  // namespace freshet
