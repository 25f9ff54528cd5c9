#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "pipelines/follow/action_api.hpp"

namespace freshet::mediawiki {
namespace {

using namespace std::chrono_literals;

class RecentChanges : public ChangeFeed {
 public:
  RecentChanges(ActionApi& api, Session session, Time since, std::optional<std::chrono::milliseconds> interval)
      : api_(api), session_(std::move(session)), interval_(interval), position_(since) {
    warn_of_forgotten_changes();
  }

  News next() override {
    const bool beginning = rest_.empty();
    if (beginning) {
      if (sweep_began_ && interval_) session_.sleep(*interval_);
      // All namespaces, since a move is listed under its old title alone.
      sweep_ = {{"list", "recentchanges"},  {"rcdir", "newer"}, {"rcstart", format_time(position_ - kOverlap)},
                {"rctype", "edit|new|log"}, {"rclimit", "500"}, {"rcprop", "title|ids|timestamp|loginfo"}};
    }
    const nlohmann::json reply = api_.query(sweep_ + rest_);
    if (beginning) sweep_began_ = api_.time();

    News news;
    for (const nlohmann::json& row : listed(reply, "recentchanges")) {
      const Notice notice = read_row(row);
      position_ = std::max(position_, std::min(notice.time, *sweep_began_));
      if (!seen_.emplace(integer_of<std::uint64_t>(row.at("rcid")), notice.time).second) continue;
      news.changes.insert(news.changes.end(), notice.changes.begin(), notice.changes.end());
    }
    rest_ = continuation(reply);
    if (rest_.empty()) position_ = *sweep_began_;
    std::erase_if(seen_, [&](const auto& row) { return row.second < position_ - kOverlap; });
    news.time = position_;
    news.last = rest_.empty() && !interval_;
    return news;
  }

 private:
  // A wiki does not say how long it keeps recent changes, but it keeps revisions and logs for good. So look for one of
  // those between the position and the oldest change.
  void warn_of_forgotten_changes() {
    const nlohmann::json first = api_.query({{"list", "recentchanges"}, {"rcdir", "newer"}, {"rclimit", "1"}});
    const nlohmann::json& oldest = listed(first, "recentchanges");
    const Time remembered = oldest.empty() ? api_.time() : parse_time(oldest[0].at("timestamp").get<std::string>());
    if (remembered - kOverlap <= position_) return;

    const std::string from = format_time(position_ + 1s);
    const std::string to = format_time(remembered - kOverlap);
    const nlohmann::json traces = api_.query({{"list", "allrevisions|logevents"},
                                              {"arvdir", "newer"},
                                              {"arvstart", from},
                                              {"arvend", to},
                                              {"arvlimit", "1"},
                                              {"ledir", "newer"},
                                              {"lestart", from},
                                              {"leend", to},
                                              {"lelimit", "1"},
                                              {"letype", "delete"}});
    if (listed(traces, "allrevisions").empty() && listed(traces, "logevents").empty()) return;
    session_.report(fmt::format(
        "the gap is longer than the wiki remembers: the store is from {}, and the oldest recent change from {}. Pages "
        "that changed in between stay as they were; to mend them, ingest a newer dump with `prune`",
        format_time(position_), format_time(remembered)));
  }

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

}  // namespace

std::unique_ptr<ChangeFeed> poll_recent_changes(ActionApi& api, Session session, Time since,
                                                std::optional<std::chrono::milliseconds> interval) {
  return std::make_unique<RecentChanges>(api, std::move(session), since, interval);
}

}  // namespace freshet::mediawiki
