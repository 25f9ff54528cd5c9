#pragma once

#include <string>
#include <string_view>

#include "pipelines/wikitext/templates.hpp"

namespace freshet::input {

/// The first of two passes over wikitext, as in MediaWiki: it takes out comments, tags, templates and all but one of a
/// text's language variants. What must not be read as markup afterwards becomes entities. The time is linear, however
/// unbalanced the markup.
std::string preprocess(std::string_view wikitext, const Templates& templates);

}  // namespace freshet::input
