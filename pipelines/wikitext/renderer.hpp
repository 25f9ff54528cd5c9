#pragma once

#include <string_view>

#include "freshet/article.hpp"
#include "pipelines/wikitext/site.hpp"

namespace freshet::input {

/// Appends the plain text and the links of wikitext to the article. Each paragraph, heading, item, cell and caption
/// gets a line. The time is linear, and a mistake in the markup costs no text beyond it.
void render_wikitext(std::string_view wikitext, const Site& site, Article& article);

}  // namespace freshet::input
