#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

#include "pipelines/follow/action_api.hpp"
#include "pipelines/follow/feed.hpp"

namespace freshet::mediawiki {

/// Polls `list=recentchanges`. Its position is the time alone.
class RecentChanges : public Feed {
 public:
  /// Without an `interval` it ends at the present. Warns if the wiki has forgotten changes that came after `since`.
  RecentChanges(ActionApi& api, Session session, Time since, std::optional<std::chrono::milliseconds> interval);

  News next() override;

 private:
  void warn_of_forgotten_changes();

  ActionApi& api_;
  Session session_;
  std::optional<std::chrono::milliseconds> interval_;
  Time position_;

  /// A sweep reads from the position to the present, a reply at a time.
  Parameters sweep_;
  Parameters rest_;
  std::optional<Time> sweep_began_;
  std::map<std::uint64_t, Time> seen_;  ///< The rows that the next sweep will meet again.
};

}  // namespace freshet::mediawiki
