#include "apps/questions/marked_text.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::questions {
namespace {

bool has_letter(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (u_isalpha(static_cast<UChar32>(next_code_point(text, at)))) return true;
  }
  return false;
}

/// Only in a script with cases, since those all put spaces between their words.
bool is_inside_word(std::string_view text, std::size_t at) {
  if (at == 0 || at == text.size()) return false;
  std::size_t before = at - 1;
  while (before > 0 && U8_IS_TRAIL(text[before])) --before;
  return std::ranges::all_of(std::array{before, at}, [&](std::size_t letter) {
    return u_hasBinaryProperty(static_cast<UChar32>(next_code_point(text, letter)), UCHAR_CASED);
  });
}

}  // namespace

std::optional<MarkedText> parse_marked(std::string_view text) {
  std::optional<MarkedText> marked;
  for (std::size_t open = text.find('['); open != kNowhere; open = text.find('[', open + 1)) {
    const std::size_t close = text.find_first_of("[]", open + 1);
    if (close == kNowhere || text[close] != ']') continue;
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    if (!has_letter(inside)) continue;
    if (marked) return std::nullopt;
    marked = MarkedText{.text = fmt::format("{}{}{}", text.substr(0, open), inside, text.substr(close + 1)),
                        .start = open + inside.find_first_not_of(' '),
                        .end = open + inside.find_last_not_of(' ') + 1};
  }
  return marked;
}

MarkedText mark_bytes(std::string_view text, std::size_t start, std::size_t end) {
  if (start >= end || end > text.size() || !is_utf8(text.substr(start, end - start))) {
    throw UsageError(fmt::format("start {} and end {} mark no word in a text of {} bytes; they count UTF-8 bytes",
                                 start, end, text.size()));
  }
  // Offsets that count characters would otherwise mark a piece of a word, and get answers for that.
  if (is_inside_word(text, start) || is_inside_word(text, end)) {
    throw UsageError(fmt::format("start {} and end {} mark \"{}\", which cuts a word; they count UTF-8 bytes from 0",
                                 start, end, text.substr(start, end - start)));
  }
  return {std::string(text), start, end};
}

}  // namespace freshet::questions
