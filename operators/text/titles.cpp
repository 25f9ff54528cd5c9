#include "operators/text/titles.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <utility>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

bool is_title_space(char32_t c) {
  if (c < 0x80) return c == ' ' || c == '_' || (c >= '\t' && c <= '\r');
  return c == 0x180E || u_isUWhiteSpace(static_cast<UChar32>(c));
}

bool is_direction_mark(char32_t c) { return c == 0x200E || c == 0x200F || (c >= 0x202A && c <= 0x202E); }

// Georgian has capitals in Unicode, but its titles never start with one. A title may be a record's key, so a capital
// that only some systems know is not used: Unicode 16 gave one to "ɤ".
char32_t capital(char32_t c) {
  constexpr std::array<std::uint8_t, U_MAX_VERSION_LENGTH> kUnicodeOfEverySystem{15, 0};
  const UChar32 found = u_totitle(static_cast<UChar32>(c));
  std::array<std::uint8_t, U_MAX_VERSION_LENGTH> age{};
  if (found >= 0x80) u_charAge(found, age.data());
  return age <= kUnicodeOfEverySystem ? static_cast<char32_t>(found) : c;
}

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

std::string localize_title(std::string title, std::string_view language) {
  if (!has_dotless_i(language)) return title;
  const std::string normal = normalize_title(title, true);
  const std::size_t first = normal.find_first_not_of(": ");
  if (first != kNowhere && normal[first] == 'i') title.replace(title.find('i'), 1, "İ");
  return title;
}

void localize_titles(Article& article, std::string_view language) {
  if (article.case_sensitive_titles || !has_dotless_i(language)) return;
  const auto localize = [&](std::string& title) { title = localize_title(std::move(title), language); };
  localize(article.title);
  localize(article.redirect_to);
  std::ranges::for_each(article.links_out, localize);
  std::ranges::for_each(article.redirects, localize);
}

}  // namespace freshet
