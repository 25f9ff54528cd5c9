#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "freshet/article.hpp"

namespace freshet {

/// Named notes on where the sources stand, committed with each epoch.
using Bookmarks = std::map<std::string, std::string, std::less<>>;

/// The bookmark behind Info::source_time, in decimal.
inline constexpr const char* kSourceTimeBookmark = "source_time";

/// The amount of text that makes a parcel cheap to pass on, while its words still fit a core's cache.
inline constexpr std::size_t kBatchBytes = 2 << 20;

/// A stretch of a source, not parsed yet. Parcels are parsed in parallel and take effect in order.
struct InputBatch {
  /// The memory that it holds.
  std::size_t bytes = 0;
  /// Its records, each of which has passed validate(). Called once, on any thread. May be empty.
  std::function<std::vector<Article>()> parse;
  /// Called in order, once the records are in. If it returns false, this parcel's bookmarks and all later parcels
  /// are dropped. May be empty.
  std::function<bool()> proceed;
  /// What to commit with its records. An empty value erases the bookmark.
  Bookmarks bookmarks;
  /// Its records win whatever their revision, as what a wiki says now does.
  bool authoritative = false;
};

}  // namespace freshet
