// Counts all candidates' occurrences in one pass over the texts, and samples them.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "engine/views/candidates.hpp"

namespace freshet {

/// The occurrences of one candidate.
struct Tally {
  struct Hit {
    std::uint32_t lot;
    std::uint32_t text;      ///< Its number in the TextScan.
    std::uint32_t position;  ///< Of the first content word.
    std::uint32_t spelling;  ///< A hash of the forms.
  };

  explicit Tally(std::pmr::memory_resource* memory) : sample(memory) {}

  std::uint64_t count = 0;
  std::uint64_t alone = 0;       ///< Of a name: see TextScan::stands_alone().
  std::pmr::vector<Hit> sample;  ///< Those that drew the lowest lots, in no order.
  std::uint32_t highest_lot = ~0U;
};

/// A tally for each phrase, and then two for each name: with its capital, and without. The second is left empty where
/// capitals are too few to matter to it. The counts of frequent names are estimates.
std::pmr::vector<Tally> take_census(const State& state, TextScan& scan, std::span<const PhraseCandidate> phrases,
                                    std::span<const NameCandidate> names, Workspace& workspace,
                                    std::pmr::memory_resource* samples);

/// Whether a name that occurs that often takes the word's vector away from its use in small letters.
inline bool rivals(std::uint64_t name, const NameCandidate& candidate) { return 4 * name >= candidate.small; }

}  // namespace freshet
