#include "operators/text/titles.hpp"

#include <unicode/uchar.h>

#include <utility>

#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

bool is_title_space(char32_t c) {
  if (c < 0x80) return c == ' ' || c == '_' || (c >= '\t' && c <= '\r');
  return c == 0x180E || u_isUWhiteSpace(static_cast<UChar32>(c));
}

bool is_direction_mark(char32_t c) { return c == 0x200E || c == 0x200F || (c >= 0x202A && c <= 0x202E); }

// Georgian has capitals in Unicode, but its titles never start with one.
char32_t capital(char32_t c) { return static_cast<char32_t>(u_totitle(static_cast<UChar32>(c))); }

}  // namespace

std::string normalize_title(std::string_view title, bool case_sensitive) {
  const std::string composed = to_nfc(title);
  std::string result;
  result.reserve(composed.size());
  bool space_waits = false;
  for (std::size_t at = 0; at < composed.size();) {
    const char32_t c = next_code_point(composed, at);
    if (is_title_space(c)) {
      space_waits = !result.empty();
    } else if (!is_direction_mark(c)) {
      if (std::exchange(space_waits, false)) result += ' ';
      append_code_point(result, result.empty() && !case_sensitive ? capital(c) : c);
    }
  }
  return result;
}

std::string normalize_link(std::string_view target, bool case_sensitive) {
  std::string title = normalize_title(target.substr(0, target.find('#')), case_sensitive);
  return title.starts_with(':') ? normalize_title(std::string_view(title).substr(1), case_sensitive) : title;
}

}  // namespace freshet
