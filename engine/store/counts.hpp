// The catalogue's counts take 32 bits each, unless one of an entry needs more.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "engine/lsm/changes.hpp"
#include "engine/store/catalogue.hpp"

namespace freshet {

template <std::size_t kSize>
void put_counts(TableChanges& table, Key key, const std::array<std::uint64_t, kSize>& counts) {
  std::array<std::uint32_t, kSize> narrow{};
  std::ranges::copy(counts, narrow.begin());
  table.put(key, std::ranges::equal(narrow, counts) ? object_bytes(narrow) : object_bytes(counts));
}

template <std::size_t kSize>
std::array<std::uint64_t, kSize> get_counts(Bytes stored) {
  std::array<std::uint64_t, kSize> counts{};
  if (stored.size() >= sizeof counts) return object_of<decltype(counts)>(stored);
  std::ranges::copy(object_of<std::array<std::uint32_t, kSize>>(stored), counts.begin());
  return counts;
}

/// Zeros if nothing is stored.
inline WordEntry word_entry(std::optional<Bytes> stored) {
  if (!stored) return {};
  const auto [count, articles, turnover] = get_counts<3>(*stored);
  return {count, articles, turnover};
}

}  // namespace freshet
