#pragma once

#include <string>
#include <string_view>

namespace freshet::input {

/// The first of two passes over wikitext, as in MediaWiki: it takes out comments, tags and templates. What must not
/// be read as markup afterwards becomes entities. The time is linear, however unbalanced the markup.
std::string preprocess(std::string_view wikitext);

}  // namespace freshet::input
