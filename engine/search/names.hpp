#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet {

// The titles, of articles and of redirects, that a whole text may be meant for. None of these reads more of a larger
// store.

/// How nearly a text spells a title, from worst to best.
enum class Likeness : std::uint8_t { kSlip = 1, kLetters, kAnyCase, kExact };

struct TitleMatch {
  TitleId title;
  Likeness likeness;
};

/// Those with the same letters and digits, the most alike first.
std::vector<TitleMatch> titles_named(const State& state, std::string_view text);

/// Those whose letters and digits are one slip away, the longest article's first.
std::vector<TitleMatch> titles_one_slip_from(const State& state, std::string_view text);

/// The same for two slips, of which one is a letter too many or a swap. It takes milliseconds.
std::vector<TitleMatch> titles_two_slips_from(const State& state, std::string_view text);

}  // namespace freshet
