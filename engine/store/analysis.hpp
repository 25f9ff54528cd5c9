// A store's analysis is the lemma of each form, and the terms and the key of each title. It comes from ICU and
// Snowball, whose releases differ a little, so a store keeps what it was written with until it is settled.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "engine/store/state.hpp"

namespace freshet {

/// Whether this system's libraries would give the store another analysis. Reads every form and title.
bool is_analysed_otherwise(const State& state);

/// What the forms of a stored lemma count as under that lemmatizer. The lemma alone cannot tell. Empty if it has none.
std::set<std::string> lemmas_of_forms(const Catalogue& catalogue, std::string_view lemma, const Lemmatizer& lemmatizer);

}  // namespace freshet
