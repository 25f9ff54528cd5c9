#include "engine/io/bzip2_unsort.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

namespace freshet::bzip2 {
namespace {

/// About as many loads as a core can wait for together.
constexpr std::size_t kLanes = 64;
/// A stretch goes from one multiple of this row to the next that the chain meets. Longer ones are cheaper to join, but
/// the last of each lane has to be followed alone.
constexpr std::uint32_t kStride = 256;

/// A row's first byte, below the number of the row that starts one byte later.
using Link = std::uint32_t;

struct Stretch {
  std::string_view text;  ///< Empty if it has not been followed.
  std::uint32_t next_row = 0;
};

void link_rows(const SortedText& sorted, std::span<Link> links) {
  std::array<std::uint32_t, 256> first_rows{};
  std::exclusive_scan(sorted.counts.begin(), sorted.counts.end(), first_rows.begin(), 0U);
  Link next = 0;
  for (const unsigned char byte : sorted.column) {
    links[first_rows[byte]++] = next | byte;
    next += 1 << 8;
  }
}

/// Stops once a lane has no stretch left to start. Their texts lie in `storage`, which has a byte for each row.
std::vector<Stretch> follow_stretches(std::span<const Link> links, std::span<char> storage) {
  std::vector<Stretch> stretches((links.size() + kStride - 1) / kStride);
  if (stretches.size() < kLanes) return stretches;
  std::array<std::uint32_t, kLanes> rows{};
  std::array<std::uint32_t, kLanes> stretch_of{};
  std::array<std::size_t, kLanes> first_step{};
  std::uint32_t started = 0;
  const auto start_next = [&](std::size_t lane, std::size_t step) {
    stretch_of[lane] = started;
    rows[lane] = started++ * kStride;
    first_step[lane] = step;
  };
  for (std::size_t lane = 0; lane < kLanes; ++lane) start_next(lane, 0);

  const std::size_t steps = links.size() / kLanes;
  for (std::size_t step = 0; step < steps; ++step) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Link link = links[rows[lane]];
      storage[lane * steps + step] = static_cast<char>(link);
      rows[lane] = link >> 8;
      __builtin_prefetch(&links[rows[lane]]);
      if (rows[lane] % kStride != 0) [[likely]]
        continue;
      const std::string_view text(&storage[lane * steps + first_step[lane]], step + 1 - first_step[lane]);
      stretches[stretch_of[lane]] = {text, rows[lane]};
      if (started == stretches.size()) return stretches;
      start_next(lane, step + 1);
    }
  }
  return stretches;
}

}  // namespace

std::string unsort(SortedText sorted) {
  const std::size_t size = sorted.column.size();
  const auto memory = std::make_unique_for_overwrite<Link[]>(size);
  const std::span links(memory.get(), size);
  link_rows(sorted, links);
  const std::vector<Stretch> stretches = follow_stretches(links, sorted.column);

  std::string text;
  text.reserve(size);
  for (std::uint32_t row = sorted.origin; text.size() < size;) {
    if (const Stretch& stretch = stretches[row / kStride]; row % kStride == 0 && !stretch.text.empty()) {
      text += stretch.text.substr(0, size - text.size());
      row = stretch.next_row;
    } else {
      text += static_cast<char>(links[row]);
      row = links[row] >> 8;
    }
  }
  return text;
}

}  // namespace freshet::bzip2
