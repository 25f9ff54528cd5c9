#pragma once

#include <string_view>

#include "freshet/article.hpp"

namespace freshet::input {

/// Appends the text and the links of a page that MediaWiki's Parsoid has rendered, less its references and styles.
void render_html(std::string_view html, Article& article);

/// As render_html(), for WikiExtractor's text: escaped once, with anchors for links and no other markup.
void render_extracted(std::string_view text, Article& article);

/// The value of an attribute in the inside of a tag, still escaped. Empty if there is none.
std::string_view attribute_of(std::string_view attributes, std::string_view name);

}  // namespace freshet::input
