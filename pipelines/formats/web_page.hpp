#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "freshet/article.hpp"

namespace freshet::input {

/// What a reader sees of an HTML document.
struct WebPage {
  std::string title;                   ///< Of its <title>.
  std::string heading;                 ///< Its first <h1>, of the main content if that has one.
  std::string text;                    ///< Its main content, a line for each block.
  std::vector<std::string> addresses;  ///< Of the links in that content, as written.
  std::string base;                    ///< The address that they start from, if it states one.
  std::string description;             ///< Of its <meta>.
  std::string keywords;                ///< Of its <meta>.
};

/// Where HTML comes from, which says what in it is no content.
enum class HtmlSource {
  kSite,      ///< Menus, sidebars, and all that is outside its <main>.
  kMarkdown,  ///< Only the text of a <nav>, since the author wrote the rest.
  kListing,   ///< Nothing, since a server may list its files anywhere.
  kParsoid,   ///< References and navigation boxes. Only links within the wiki count.
};

/// Elements whose content is not shown as text.
inline constexpr std::string_view kUnseenElements[] = {
    "audio", "canvas", "datalist", "iframe", "math",  "noembed", "noframes", "noscript", "rp",
    "rt",    "rtc",    "script",   "select", "style", "svg",     "template", "video"};

/// Reads UTF-8, whatever its mistakes. Throws InputError as parse_html() does.
WebPage read_web_page(std::string_view html, HtmlSource source = HtmlSource::kSite);

/// Gives an article the text and the links of a page that MediaWiki's Parsoid has rendered.
void render_html(std::string_view html, Article& article);

/// Whether a text starts with the doctype or the root of an HTML document.
bool starts_as_html(std::string_view text);

}  // namespace freshet::input
