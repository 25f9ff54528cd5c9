#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freshet::input {

/// Splits at each "|" that is outside a link.
std::vector<std::string_view> split_arguments(std::string_view text);

/// The wikitext that stands for a template, given what is between its braces. That is nothing, except for the few
/// templates that carry the sentence's own words; only for those does the time depend on the size.
std::string expand_template(std::string_view call);

}  // namespace freshet::input
