#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet {

/// A few titles that an unknown one may have been meant for, best first.
std::vector<std::string> suggest_titles(const State& state, std::string_view written);

}  // namespace freshet
