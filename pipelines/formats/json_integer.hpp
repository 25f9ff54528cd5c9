#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>

#include "freshet/errors.hpp"

namespace freshet::input {

/// Throws InputError for a fraction or a number out of range, which nlohmann's own conversion would cast unchecked.
template <std::integral T>
T integer_of(const nlohmann::json& value) {
  constexpr double kLargestExact = 0x1p53;
  constexpr auto kLeast = std::max(static_cast<double>(std::numeric_limits<T>::min()), -kLargestExact);
  constexpr auto kMost = std::min(static_cast<double>(std::numeric_limits<T>::max()), kLargestExact);
  const auto number = value.get<double>();
  if (number != std::trunc(number) || number < kLeast || number > kMost) {
    throw InputError(value.dump() + " is not a whole number in range");
  }
  return static_cast<T>(number);
}

}  // namespace freshet::input
