#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freshet::input {

/// What a reader sees of an HTML document.
struct WebPage {
  std::string title;                    ///< Of its <title>.
  std::string heading;                  ///< Its first <h1>.
  std::string text;                     ///< A line for each block, less scripts, pictures, formulas and menus.
  std::vector<std::string> addresses;   ///< Of its links, as written.
  std::vector<std::string> wiki_links;  ///< The targets of Markdown's [[links]], as md4c renders them.
  std::string keywords;                 ///< Of its <meta>.
};

/// Reads UTF-8 by the HTML standard, so any mistake in the markup is read as a browser would. Throws InputError for
/// elements that nest past the limit, and for a script or a picture that is never closed.
WebPage read_web_page(std::string_view html);

/// Whether a text starts with the doctype or the root of an HTML document.
bool starts_as_html(std::string_view text);

}  // namespace freshet::input
