#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace freshet {

/// Visits in order the numbers below `count` that pass a test which no branch could predict. Up to 64 are tested
/// before any of them is visited, so the test takes no branch and its look-ups overlap.
template <class Test, class Visit>
void for_each_where(std::size_t count, Test test, Visit visit) {
  constexpr std::size_t kGroup = 64;
  for (std::size_t first = 0; first < count; first += kGroup) {
    std::uint64_t passed = 0;
    for (std::size_t i = std::min(count, first + kGroup); i-- > first;) {
      passed = 2 * passed + static_cast<std::uint64_t>(test(i));
    }
    for (; passed != 0; passed &= passed - 1) visit(first + std::countr_zero(passed));
  }
}

}  // namespace freshet
