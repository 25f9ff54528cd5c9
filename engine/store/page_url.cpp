#include "engine/store/page_url.hpp"

#include <fmt/core.h>

#include "operators/text/scanning.hpp"

namespace freshet {

std::string page_url(const State& state, std::string_view title) {
  // What MediaWiki's wfUrlencode() leaves as it is, so that this is the address that the wiki itself gives.
  static constexpr ByteSet kUnescaped("-_.;@$!*(),/~:");
  constexpr std::string_view kTitleMark = "$1";
  const auto pattern = state.bookmarks.find(kPageUrlBookmark);
  const std::size_t mark = pattern == state.bookmarks.end() ? kNowhere : pattern->second.find(kTitleMark);
  if (mark == kNowhere || title.empty()) return {};
  std::string path;
  for (const char c : title) {
    if (kLettersAndDigits.has(c) || kUnescaped.has(c)) {
      path += c;
    } else {
      path += c == ' ' ? "_" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return std::string(pattern->second).replace(mark, kTitleMark.size(), path);
}

}  // namespace freshet
