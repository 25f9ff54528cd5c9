#pragma once

#include <string>
#include <string_view>

namespace freshet::input {

/// What an input says of the wiki that it is from. Each part may be empty.
struct Origin {
  /// Of the address of one of Wikimedia's pages, such as "https://de.wikipedia.org/wiki/Otter".
  static Origin of_page(std::string_view url);
  /// Of an id such as "dewiki", "frwiktionary" or "zh_yuewiki". Those such as "commonswiki" say nothing.
  static Origin of_wiki(std::string_view id);

  std::string language;
  std::string page_url;  ///< With "$1" for the title.
};

/// As Origin::page_url, from the address of any wiki's main page.
std::string page_url_like(std::string_view main_page);

}  // namespace freshet::input
