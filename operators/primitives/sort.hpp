#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace freshet {

/// Highway's vectorised quicksort.
void sort_keys(std::span<std::uint64_t> keys);

/// The places of the keys, in order of key and then of place.
std::vector<std::uint32_t> sorted_order(std::span<const std::uint64_t> keys);

template <class T>
void sort_distinct(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace freshet
