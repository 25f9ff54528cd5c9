#pragma once

#include <string_view>
#include <vector>

#include "operators/primitives/string_index.hpp"
#include "operators/text_index.hpp"

namespace freshet {

/// Splits a text into tokens and gaps, and appends the number that each has among `forms`. Returns how many are tokens.
std::size_t tokenize(std::string_view text, StringIndex& forms, std::vector<FormNumber>& numbers);

}  // namespace freshet
