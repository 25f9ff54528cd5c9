#include "pipelines/wikitext/escapes.hpp"

#include <libxml/HTMLparser.h>

#include <cstdint>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::input {
namespace {

/// Longer than any name or number between "&" and ";".
constexpr std::size_t kMaxEntityBytes = 16;

/// 0 unless all of the text is a number.
std::uint32_t number_in(std::string_view text, int base) { return to_number<std::uint32_t>(text, base).value_or(0); }

/// 0 if there is no such entity.
char32_t code_point_of(std::string_view name) {
  if (starts_with_any_case(name, "#x")) return number_in(name.substr(2), 16);
  if (name.starts_with('#')) return number_in(name.substr(1), 10);
  // Much the commonest, and the library searches its table from the top.
  if (name == "ndash") return U'–';
  if (kLettersAndDigits.skip(name) != name.size()) return 0;
  const htmlEntityDesc* entity = htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(name).c_str()));
  return entity == nullptr ? 0 : entity->value;
}

}  // namespace

std::size_t append_entity(std::string& out, std::string_view text) {
  const std::size_t end = text.substr(0, kMaxEntityBytes).find(';');
  const char32_t c = end == std::string_view::npos ? 0 : code_point_of(text.substr(1, end - 1));
  if (c == 0 || !U_IS_UNICODE_CHAR(c)) {
    out += '&';
    return 1;
  }
  constexpr char32_t kNoBreakSpace = 0xA0;
  constexpr char32_t kSoftHyphen = 0xAD;
  if (c != kSoftHyphen) append_code_point(out, c == kNoBreakSpace ? U' ' : c);
  return end + 1;
}

std::string decode_entities(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    result.append(text.substr(0, at));
    text.remove_prefix(at + append_entity(result, text.substr(at)));
  }
  result.append(text);
  return result;
}

std::string decode_percents(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string(text);
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::uint32_t byte = text[at] == '%' && at + 2 < text.size() ? number_in(text.substr(at + 1, 2), 16) : 0;
    result += byte == 0 ? text[at] : static_cast<char>(byte);
    if (byte != 0) at += 2;
  }
  return is_utf8(result) ? result : std::string(text);
}

}  // namespace freshet::input
