#pragma once

#include <nlohmann/json.hpp>

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "pipelines/follow/feed.hpp"
#include "pipelines/follow/session.hpp"

namespace freshet::mediawiki {

/// The wiki is asked to refuse a request when its replicas are further behind than this.
inline constexpr std::chrono::seconds kMaxLag{5};

using Parameters = std::map<std::string, std::string>;

/// A wiki's api.php, asked by its rules: one request at a time, at a bounded rate, giving way when it is busy.
class ActionApi {
 public:
  struct Settings {
    std::string url;
    std::chrono::microseconds spacing;  ///< Between the starts of two requests.
    std::optional<Credentials> credentials;
  };

  ActionApi(Settings settings, Session session);

  /// The reply to `action=query`. Logs in when it has to, and outlasts outages.
  nlohmann::json query(Parameters parameters);

  /// The wiki's clock at its last reply.
  Time time() const { return time_; }

 private:
  using Clock = std::chrono::steady_clock;

  // These throw a Failure or an http::ConnectionError.
  void log_in();
  /// A POST if it is told where to.
  nlohmann::json call(Parameters parameters, const std::string& post_to = {});
  /// Waits for its turn, and returns the body of the reply.
  std::string exchange(const http::Request& request);

  Failure failure_of(const nlohmann::json& error);

  Settings settings_;
  Session session_;
  http::Client client_;
  Backoff backoff_;
  Clock::time_point next_request_;
  Time time_;
  bool logged_in_ = false;
};

/// Polls `list=recentchanges`, whose position is the time alone. Without an `interval` it ends at the present. Warns if
/// the wiki has forgotten changes that came after `since`.
std::unique_ptr<ChangeFeed> poll_recent_changes(ActionApi& api, Session session, Time since,
                                                std::optional<std::chrono::milliseconds> interval);

/// The array `name` of a query's reply, which the API leaves out when it is empty.
const nlohmann::json& listed(const nlohmann::json& reply, const char* name);

/// What to add to a query for the rest of its results. Empty after the last.
Parameters continuation(const nlohmann::json& reply);

/// The parameters of both.
Parameters operator+(Parameters a, const Parameters& b);

}  // namespace freshet::mediawiki
