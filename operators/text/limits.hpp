#pragma once

#include <cstddef>

#include "freshet/article.hpp"

namespace freshet {

// Each is well above what Wikipedia holds: a page there has at most 2 MiB of text, and a title 255 bytes.

inline constexpr std::size_t kMaxTextBytes = 64 << 20;
/// Also of an id or a tag.
inline constexpr std::size_t kMaxTitleBytes = 1024;
/// Also of the redirects that an article lists, and of its tags.
inline constexpr std::size_t kMaxLinks = 1'000'000;
/// A longer run of letters is no word, and is left out.
inline constexpr std::size_t kMaxWordBytes = 255;

/// Throws InputError if the record has no key or is past a limit.
void validate(const Article& article);

}  // namespace freshet
