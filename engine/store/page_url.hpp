#pragma once

#include <string>
#include <string_view>

#include "engine/store/state.hpp"

namespace freshet {

/// The bookmark that holds the address of a wiki's pages, with "$1" for the title.
inline constexpr const char* kPageUrlBookmark = "page_url";

/// The address of the page with this title. Empty if there is no title, or the store is of no wiki.
std::string page_url(const State& state, std::string_view title);

}  // namespace freshet
