#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace freshet::follow {

inline constexpr int kHttpOk = 200;

/// What all of a follower's connections have in common.
struct Session {
  std::string user_agent;
  std::stop_token stop;
  std::function<void(const std::string&)> report;  ///< Tells the operator. Called from any thread.

  /// Throws http::Cancelled as soon as a stop is asked for.
  void sleep(std::chrono::milliseconds duration) const;
};

/// Names freshet and its operator, as Wikimedia requires. Throws UsageError if `contact` cannot go in a header.
std::string user_agent(const std::string& contact);

/// `query` is already escaped.
std::string with_query(const std::string& url, const std::string& query);

/// A failure of a service.
struct Failure {
  std::string cause;
  bool temporary = true;  ///< As far as the reply shows.
  std::optional<std::chrono::seconds> retry_after;
};

/// The failure that an HTTP status other than 200 stands for.
Failure http_failure(int status, std::optional<std::chrono::seconds> retry_after);

/// Decides how long to wait for a service that fails.
class Backoff {
 public:
  explicit Backoff(std::string url) : url_(std::move(url)) {}

  /// Reports the failure and waits, longer each time. Throws InputError instead if it looks lasting and the service has
  /// never worked: that is a wrong call, whereas a service in trouble may answer anything.
  void wait(const Failure& failure, const Session& session);
  void succeeded();

 private:
  std::string url_;
  int failures_ = 0;
  bool has_worked_ = false;
};

}  // namespace freshet::follow
