#include "pipelines/formats/json_syntax.hpp"

#include <fmt/core.h>
#include <unicode/utf16.h>

#include <bit>
#include <cstdint>

#include "operators/text/scanning.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {
namespace {

static_assert(kRecordPadding >= simdjson::SIMDJSON_PADDING);

/// The quote that closes the string which opens at `start`.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  std::size_t at = start;
  while ((at = text.find('"', at + 1)) != kNowhere) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) break;
  }
  return at;
}

std::string describe(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "the record is not UTF-8; save the file in that encoding";
    case simdjson::DEPTH_ERROR:
      return fmt::format("the record is nested deeper than the limit of {}", simdjson::DEFAULT_MAX_DEPTH);
    case simdjson::TAPE_ERROR:
      return "the record is not valid JSON (a comma, bracket or quote is missing or misplaced)";
    default:
      return fmt::format("the record is not valid JSON ({})", simdjson::error_message(error));
  }
}

/// The size of an escape such as \u00e9.
constexpr std::size_t kEscapeBytes = 6;

/// The code unit of such an escape at the front of the text, or 0.
std::uint16_t escaped_unit(std::string_view text) {
  if (text.size() < kEscapeBytes || !text.starts_with("\\u")) return 0;
  return to_number<std::uint16_t>(text.substr(2, kEscapeBytes - 2), 16).value_or(0);
}

void append_mended_string(std::string& json, std::string_view string) {
  for (std::size_t at = 0; (at = string.find('\\')) != kNowhere;) {
    json += string.substr(0, at);
    string.remove_prefix(at);
    const std::uint16_t unit = escaped_unit(string);
    std::size_t size = U16_IS_SURROGATE(unit) ? kEscapeBytes : 2;
    if (U16_IS_LEAD(unit) && U16_IS_TRAIL(escaped_unit(string.substr(size)))) size += kEscapeBytes;
    json += size == kEscapeBytes ? "\\ufffd" : string.substr(0, size);
    string.remove_prefix(size);
  }
  json += string;
}

/// `token` is a number or a bare word.
std::string mended_token(std::string_view token) {
  const std::string_view magnitude = token.substr(token.starts_with('-') ? 1 : 0);
  if (magnitude == "NaN" || magnitude == "Infinity") return "null";
  const bool fits = to_number<std::uint64_t>(token) || to_number<std::int64_t>(token);
  return is_digits(magnitude) && !fits ? fmt::format("\"{}\"", token) : std::string(token);
}

std::string mended(std::string_view text) {
  static constexpr ByteSet kTokenEnd("\"{}[],: \t\r\n");
  std::string json;
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = text[0] == '"' ? closing_quote(text, 0) : std::max<std::size_t>(kTokenEnd.find(text), 1);
    if (size == kNowhere) return json.append(text);
    if (text[0] == '"') {
      append_mended_string(json, text.substr(0, ++size));
    } else {
      json += mended_token(text.substr(0, size));
    }
  }
  return json;
}

}  // namespace

std::size_t json_value_start(std::string_view text) {
  static constexpr ByteSet kBetweenValues(" \t\r\n,[]");
  return kBetweenValues.skip(text);
}

std::size_t json_value_end(std::string_view text) {
  static constexpr ByteSet kInObject("\"{}");
  static constexpr ByteSet kAfterScalar(",]\n{");
  std::size_t at = json_value_start(text);
  if (at == text.size()) return kNowhere;
  if (text[at] != '{' && text[at] != '"') {
    const std::size_t end = kAfterScalar.find(text, at);
    return end < text.size() ? end : kNowhere;
  }
  for (std::size_t depth = 0; (at = kInObject.find(text, at)) < text.size(); ++at) {
    if (text[at] != '"') {
      depth = text[at] == '{' ? depth + 1 : depth - 1;
    } else if ((at = closing_quote(text, at)) == kNowhere) {
      break;
    }
    if (depth == 0) return at + 1;
  }
  return kNowhere;
}

JsonValue JsonLoader::load(std::string_view text) {
  simdjson::dom::element root;
  simdjson::error_code error = parse(text, /*is_padded=*/true, root);
  if (error) error = parse(mended(text), /*is_padded=*/false, root);
  if (error) throw InputError(describe(error));
  if (!root.is_object()) throw InputError("the record is not a JSON object");
  return {root, "the record"};
}

simdjson::error_code JsonLoader::parse(std::string_view text, bool is_padded, simdjson::dom::element& root) {
  // Left to itself, the parser would allocate anew for each record that is the longest so far.
  if (text.size() > parser_.capacity()) {
    if (const simdjson::error_code error = parser_.allocate(std::bit_ceil(text.size()))) return error;
  }
  return parser_.parse(text.data(), text.size(), /*realloc_if_needed=*/!is_padded).get(root);
}

}  // namespace freshet::input
