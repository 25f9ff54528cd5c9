#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace freshet::input {

/// How JSON records follow each other in a file.
enum class JsonLayout {
  kLines,
  kArray,
  kValues,  ///< One after another, on any number of lines, as `jq .` prints them.
};

/// Nothing if more of the file is needed to tell.
std::optional<JsonLayout> layout_of(std::string_view head);

/// Where the first value starts, past the white space, commas and brackets of an array around it.
std::size_t json_value_start(std::string_view text);

/// Where the first value ends, or npos if it goes on further. It matches brackets and quotes, and checks nothing else.
std::size_t json_value_end(std::string_view text);

}  // namespace freshet::input
