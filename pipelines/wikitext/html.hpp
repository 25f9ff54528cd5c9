#pragma once

#include <string_view>

#include "freshet/article.hpp"

namespace freshet::input {

/// Appends the text and the links of WikiExtractor's output: escaped once, with anchors for links and no other markup.
void render_extracted(std::string_view text, Article& article);

/// The value of an attribute in the inside of a tag, still escaped. Empty if there is none.
std::string_view attribute_of(std::string_view attributes, std::string_view name);

}  // namespace freshet::input
