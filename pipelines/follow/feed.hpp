#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/flow/input_batch.hpp"
#include "freshet/errors.hpp"

namespace freshet::mediawiki {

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

/// By the wiki's clock, which counts whole seconds.
using Time = std::chrono::sys_seconds;

/// Throws InputError if the text is no time.
Time parse_time(std::string_view text);

/// Such as "2026-01-31T12:00:00Z".
std::string format_time(Time time);

/// How far before its position a feed starts. A change bears the time at which it began, and appears only when it has
/// been saved and replicated.
inline constexpr std::chrono::seconds kOverlap{60};

/// Says that something happened under a title. What is there now has to be fetched.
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
class ChangeFeed {
 public:
  virtual ~ChangeFeed() = default;

  /// Waits for the next stretch, which may be empty. Outlasts outages.
  virtual News next() = 0;
};

/// What one row of recent changes, or one event of a stream, says. A move gives a change for each of its titles.
struct Notice {
  std::string wiki;  ///< Its id, such as "enwiki". Empty in a row and in a canary.
  Time time;
  std::vector<Change> changes;
  std::string topic;       ///< The part of a stream that carried it, if it says.
  bool is_canary = false;  ///< A test event, which the stream sends by the hour.
};

/// Reads a row of `list=recentchanges`.
Notice read_row(const nlohmann::json& row);

/// Reads an event of the stream `mediawiki.page_change.v1` or `recentchange`. Throws InputError if it is neither.
Notice read_event(std::string_view data);

}  // namespace freshet::mediawiki
