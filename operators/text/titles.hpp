#pragma once

#include <string>
#include <string_view>

#include "freshet/article.hpp"

namespace freshet {

/// A title by MediaWiki's rules: NFC, single spaces for underscores and Unicode spaces, and a capital first letter.
std::string normalize_title(std::string_view title, bool case_sensitive = false);

/// The title that a link leads to, without its fragment and leading colon. Empty for a link to the same page.
std::string normalize_link(std::string_view target, bool case_sensitive = false);

/// Where the language capitalises "i" as "İ", as Turkish does, starts the title with that. The rest of its normal form
/// is the same in every language.
std::string localize_title(std::string title, std::string_view language);

/// Localises every title that the record names, unless they are case-sensitive.
void localize_titles(Article& article, std::string_view language);

}  // namespace freshet
