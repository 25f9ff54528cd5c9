#include "pipelines/wikitext/escapes.hpp"

#include <libxml/HTMLparser.h>
#include <md4c-html.h>
#include <unicode/unistr.h>

#include <cstdint>
#include <utility>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::input {
namespace {

/// Longer than any name or number after "&".
constexpr std::size_t kMaxEntityBytes = 32;

/// 0 unless all of the text is a number.
char32_t code_point_in(std::string_view text) {
  const bool is_hexadecimal = starts_with_any_case(text, "x");
  const auto number =
      to_number<std::uint32_t>(text.substr(is_hexadecimal ? 1 : 0), is_hexadecimal ? 16 : 10).value_or(0);
  if (number < 0x80 || number >= 0xA0) return number;
  // HTML takes these controls for the characters that Windows has in their place.
  const auto byte = static_cast<char>(number);
  return icu::UnicodeString(&byte, 1, "windows-1252")[0];
}

/// 0 unless it is a number or a name of HTML 4. `is_ended` is whether a semicolon follows.
char32_t code_point_of(std::string_view name, bool is_ended) {
  if (name.starts_with('#')) return code_point_in(name.substr(1));
  // These are nearly all that Wikipedia has, and the libraries take microseconds.
  constexpr std::pair<std::string_view, char32_t> kCommonest[] = {{"nbsp", 0xA0},  {"ndash", U'–'}, {"mdash", U'—'},
                                                                  {"minus", U'−'}, {"amp", '&'},    {"quot", '"'},
                                                                  {"lt", '<'},     {"gt", '>'}};
  for (const auto& [known, code_point] : kCommonest) {
    if (name == known && is_ended) return code_point;
  }
  const htmlEntityDesc* const entity = htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(name).c_str()));
  return entity != nullptr && (is_ended || entity->value <= 0xFF) ? entity->value : 0;
}

/// What a name that is new in HTML5 stands for, as HTML. Empty if there is no such name. md4c has the table that
/// libxml2 lacks.
std::string render_entity(std::string_view name) {
  const std::string entity = '&' + std::string(name) + ';';
  std::string html;
  const auto append = [](const char* piece, MD_SIZE size, void* to) {
    static_cast<std::string*>(to)->append(piece, size);
  };
  md_html(entity.data(), static_cast<MD_SIZE>(entity.size()), append, &html, 0, 0);
  std::string_view rest = html;
  take_until(rest, "<p>");
  return rest.find(entity.substr(1)) == kNowhere ? std::string(take_until(rest, "</p>")) : "";
}

}  // namespace

std::size_t append_entity(std::string& out, std::string_view text, Semicolon semicolon) {
  constexpr char32_t kNoBreakSpace = 0xA0;
  constexpr char32_t kSoftHyphen = 0xAD;
  const std::size_t end = kLettersAndDigits.skip(text.substr(0, kMaxEntityBytes), text.starts_with("&#") ? 2 : 1);
  const std::string_view name = text.substr(1, end - 1);
  const bool is_ended = text.substr(end).starts_with(';');
  // "&copy=" is in the query of an address.
  const bool may_be_entity = is_ended || (semicolon == Semicolon::kOptional && !text.substr(end).starts_with('='));
  if (const char32_t c = may_be_entity ? code_point_of(name, is_ended) : 0; c != 0 && U_IS_UNICODE_CHAR(c)) {
    if (c != kSoftHyphen) append_code_point(out, c == kNoBreakSpace ? U' ' : c);
    return is_ended ? end + 1 : end;
  }
  const std::string html = is_ended && kLetters.has(text[1]) ? render_entity(name) : "";
  out += html.empty() ? "&" : decode_entities(html);
  return html.empty() ? 1 : end + 1;
}

std::string decode_entities(std::string_view text, Semicolon semicolon) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    result.append(text.substr(0, at));
    text.remove_prefix(at + append_entity(result, text.substr(at), semicolon));
  }
  result.append(text);
  return result;
}

}  // namespace freshet::input
