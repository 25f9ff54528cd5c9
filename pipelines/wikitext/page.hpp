#pragma once

#include <cstdint>
#include <string_view>

#include "freshet/article.hpp"
#include "pipelines/wikitext/site.hpp"

namespace freshet::input {

/// Appends the plain text, the links and, as tags, the categories of wikitext to the article. Each paragraph, heading,
/// item, cell and caption gets a line. The time is linear, and a mistake in the markup costs no text beyond it.
void render_wikitext(std::string_view wikitext, const Site& site, Article& article);

/// A wiki's page as a dump or the API gives it.
struct Page {
  std::string_view id;
  std::uint64_t revision = 0;
  std::string_view title;  ///< With its namespace's prefix.
  std::string_view wikitext;
  /// The wiki says so, which lets the text spell "#REDIRECT" in any language.
  bool is_redirect = false;
};

/// The article or redirect that a page is. It has yet to pass validate().
Article to_article(const Page& page, const Site& site);

/// Gives an article whose source was all markup a text with no words, so that it still counts.
void keep_as_article(Article& article);

}  // namespace freshet::input
