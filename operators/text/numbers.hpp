#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace freshet {

/// None unless all of the text is a number that the type can hold. `format` is that of from_chars, such as a base.
template <class Number>
std::optional<Number> to_number(std::string_view text, auto... format) {
  Number number{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number, format...);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

}  // namespace freshet
