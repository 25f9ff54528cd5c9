#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freshet::wordnet {

// A gloss is a definition, and then examples in quotes.

std::string_view definition_in(std::string_view gloss);
std::vector<std::string_view> examples_in(std::string_view gloss);

/// With blanks in place of what stands in brackets.
std::string without_asides(std::string_view text);

/// The runs of letters and hyphens, in lower case.
std::vector<std::string> words_of(std::string_view text);

}  // namespace freshet::wordnet
