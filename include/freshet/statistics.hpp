#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace freshet {

/// What a node of the flow graph has done since its Writer was opened. Names and units are data, and may change.
struct StageStatistics {
  std::string name;
  std::string unit;                ///< What `items` counts.
  std::vector<std::string> after;  ///< The stages that feed it.
  std::uint64_t items = 0;
  double busy_seconds = 0;
  std::uint64_t backlog = 0;  ///< Messages that have reached the stage and not left it.
};

/// What a Writer has done since it was opened.
struct EngineStatistics {
  std::uint64_t words = 0;              ///< Tokenised, stop words included.
  std::uint64_t stored = 0;             ///< Articles and redirects added or replaced.
  std::uint64_t unchanged = 0;          ///< Records that the store already had.
  std::uint64_t outdated = 0;           ///< Records that lost to a higher revision.
  std::uint64_t removed = 0;            ///< Articles and redirects deleted, blanked, removed or pruned.
  std::vector<StageStatistics> stages;  ///< Each comes after those that feed it.
};

}  // namespace freshet
