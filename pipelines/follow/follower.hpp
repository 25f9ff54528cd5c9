#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/flow/engine.hpp"
#include "pipelines/follow/feed.hpp"
#include "pipelines/follow/wiki.hpp"

namespace freshet::follow {

/// Keeps a store equal to a wiki.
class Follower {
 public:
  Follower(Engine& engine, ActionApi& api, Wiki& wiki, Session session)
      : engine_(engine), api_(api), wiki_(wiki), session_(std::move(session)) {}

  /// Fills an empty store with the whole wiki, or finishes doing so. Returns the moment from which to follow: `since`,
  /// the first time that it is given, or else where the store stands. Throws UsageError if it followed another wiki,
  /// or if `since` is yet to come.
  Time prepare(std::optional<Time> since);

  /// Brings every page that the feed names to its present state, and commits its position with them, until it ends.
  void follow(Feed& feed);

 private:
  /// Empty if there is none.
  std::string bookmark(const char* name) const;
  void read_whole_wiki();
  void apply(const News& news);
  std::vector<Change> last_changes_of_followed_titles(const News& news);
  std::vector<Article> present_state(const std::vector<Change>& changes);
  void keep_those_not_shown_yet(std::vector<Change>& changes, const std::vector<Article>& records) const;
  void submit(std::vector<Article> records, Bookmarks bookmarks);

  Engine& engine_;
  ActionApi& api_;
  Wiki& wiki_;
  Session session_;
  std::optional<Time> committed_;
};

}  // namespace freshet::follow
