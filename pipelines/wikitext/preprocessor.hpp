#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freshet::input {

/// Splits at each "|" that is outside a link.
std::vector<std::string_view> split_arguments(std::string_view text);

/// The first of two passes over wikitext, as in MediaWiki: it takes out comments, tags and templates. What must not
/// be read as markup afterwards becomes entities. The time is linear, however unbalanced the markup.
std::string preprocess(std::string_view wikitext);

}  // namespace freshet::input
