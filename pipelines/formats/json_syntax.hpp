#pragma once

#include <simdjson.h>

#include <cstddef>
#include <string_view>

#include "pipelines/formats/json_value.hpp"

namespace freshet::input {

/// Where the first value starts, past the white space, commas and brackets of an array around it.
std::size_t json_value_start(std::string_view text);

/// Where the first value ends, or npos if it goes on further. It matches brackets and quotes, and checks nothing else.
std::size_t json_value_end(std::string_view text);

/// Parses one JSON object after another, also with what Python writes beyond the standard or beyond simdjson: NaN and
/// Infinity are null, an integer past 64 bits is a string, and half of a surrogate pair is U+FFFD.
class JsonLoader {
 public:
  /// The text must be followed by kRecordPadding bytes. The value is valid until the next call. Throws InputError.
  JsonValue load(std::string_view text);

 private:
  simdjson::error_code parse(std::string_view text, bool is_padded, simdjson::dom::element& root);

  simdjson::dom::parser parser_;
};

}  // namespace freshet::input
