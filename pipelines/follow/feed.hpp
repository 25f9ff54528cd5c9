#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/flow/input_batch.hpp"
#include "pipelines/follow/time.hpp"

namespace freshet::follow {

/// How far before its position a feed starts. A change bears the time at which it began, and appears only when it has
/// been saved and replicated.
inline constexpr std::chrono::seconds kOverlap{60};

/// Word that something happened under a title. What is there now has to be fetched.
struct Change {
  std::string title;         ///< With spaces, and with its namespace's prefix.
  std::optional<int> space;  ///< The number of its namespace, if the feed gives it.
  Time time;
  /// What a fetch should find, unless the wiki has moved on since or answers from a replica that lags.
  std::uint64_t least_revision = 0;
  bool deleted = false;

  bool operator==(const Change&) const = default;
};

/// A stretch of a wiki's history.
struct News {
  std::vector<Change> changes;  ///< Oldest first. A change may come more than once.
  Time time;                    ///< With these, every change before this moment has been reported.
  Bookmarks bookmarks;          ///< What the feed needs, besides the time, to go on from here.
  bool last = false;            ///< The feed has ended.
};

/// A source of a wiki's changes.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Waits for the next stretch, which may be empty. Outlasts outages.
  virtual News next() = 0;
};

}  // namespace freshet::follow
