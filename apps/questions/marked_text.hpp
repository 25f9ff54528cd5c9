#pragma once

#include <optional>
#include <string_view>

#include "freshet/queries.hpp"

namespace freshet::questions {

/// Reads "a [bright] student". Nothing, unless exactly one pair of brackets holds a letter: "[12]" is a footnote.
std::optional<MarkedText> parse_marked(std::string_view text);

/// Throws UsageError unless [start, end) lie in the text, and cut neither a character nor a word.
MarkedText mark_bytes(std::string_view text, std::size_t start, std::size_t end);

}  // namespace freshet::questions
