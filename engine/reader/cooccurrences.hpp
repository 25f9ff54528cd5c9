// How often words stand near each other, from the positions in their posting lists.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/reader/reader.hpp"

namespace freshet {

/// How often a collocate stands at each offset from a word, in content words.
struct OffsetCounts {
  static constexpr int kReach = 6;

  std::uint32_t at(int offset) const { return seen[offset + kReach]; }

  std::array<std::uint32_t, 2 * kReach + 1> seen{};
  float expected = 0;  ///< At any one offset, by chance.
};

/// Counts some collocates near any word. All occurrences count, up to tens of thousands of each word; beyond that those
/// in a sample of the texts do, which is the same in every store. Safe to use from any thread.
class Cooccurrences {
 public:
  static constexpr std::size_t kMostCollocates = 32;

  /// The reader must outlive it. Collocates beyond the most are left out.
  Cooccurrences(const Reader& reader, std::span<const WordId> collocates);

  /// For each collocate.
  std::vector<OffsetCounts> near(WordId word) const;

 private:
  struct Collocate {
    WordId word;
    std::uint64_t key_bound;  // It is sampled in the texts that have a lower key.
  };

  const Reader& reader_;
  std::vector<Collocate> collocates_;
  // For each leaf, the places of all collocates in order, each with its collocate's rank in the lowest bits.
  std::vector<std::vector<std::uint64_t>> places_;
};

}  // namespace freshet
