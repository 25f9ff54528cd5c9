#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "pipelines/follow/feed.hpp"

namespace freshet::follow {

/// What one row of recent changes, or one event of a stream, says. A move gives a change for each of its titles.
struct Notice {
  std::string wiki;  ///< Its id, such as "enwiki". Empty in a row, and in a stream's test events.
  Time time;
  std::vector<Change> changes;
};

/// Reads a row of `list=recentchanges`.
Notice read_row(const nlohmann::json& row);

/// Reads an event of the stream `mediawiki.page_change.v1` or `recentchange`. Throws InputError if it is neither.
Notice read_event(std::string_view data);

}  // namespace freshet::follow
