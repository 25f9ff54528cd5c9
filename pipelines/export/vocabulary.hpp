#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet::exports {

/// The words that have a vector, less those `blocked` in any form. The most frequent come first, and
/// ties are in order of text.
std::vector<WordId> vocabulary(const State& state, std::span<const std::string> blocked = {});

}  // namespace freshet::exports
