#pragma once

#include <string>
#include <string_view>

namespace freshet {

/// A title by MediaWiki's rules: NFC, single spaces for underscores and Unicode spaces, and a capital first letter.
std::string normalize_title(std::string_view title, bool case_sensitive = false);

/// The title that a link leads to, without its fragment and leading colon. Empty for a link to the same page.
std::string normalize_link(std::string_view target, bool case_sensitive = false);

}  // namespace freshet
