#include "operators/primitives/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace freshet {

void sort_keys(std::span<std::uint64_t> keys) {
  // Highway 1.0 asks the kernel for a seed in every sort, which takes as long as sorting so many.
  constexpr std::size_t kFewKeys = 32;
  if (keys.size() <= kFewKeys) return std::sort(keys.begin(), keys.end());
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
}

std::vector<std::uint32_t> sorted_order(std::span<const std::uint64_t> keys) {
  std::vector<hwy::uint128_t> placed(keys.size());
  for (std::size_t place = 0; place < keys.size(); ++place) placed[place] = {.lo = place, .hi = keys[place]};
  if (!std::ranges::is_sorted(keys)) hwy::Sorter()(placed.data(), placed.size(), hwy::SortAscending());
  std::vector<std::uint32_t> order(keys.size());
  std::ranges::transform(placed, order.begin(), [](const auto& key) { return static_cast<std::uint32_t>(key.lo); });
  return order;
}

}  // namespace freshet
