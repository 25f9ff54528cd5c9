#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace freshet {

/// Set in the end of a run that has more than ASCII letters and digits.
inline constexpr std::uint32_t kMixedRun = 1U << 31;

/// Finds the runs of bytes that could be in a word: ASCII letters and digits, ' + # and all beyond ASCII. Writes the
/// start and the end of each to `edges`, which it may grow, and returns how many numbers that is.
std::size_t find_word_runs(std::string_view text, std::vector<std::uint32_t>& edges);

}  // namespace freshet
