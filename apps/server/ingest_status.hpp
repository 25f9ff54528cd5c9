#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "apps/questions/json.hpp"
#include "freshet/ingest.hpp"

namespace freshet::server {

/// How far the ingest of this process has come, for those who watch it over HTTP. Any thread may call.
class IngestStatus {
 public:
  /// `store` is the folder as the user named it, and `stop` is the ingest's.
  IngestStatus(std::string store, std::stop_token stop) : store_(std::move(store)), stop_(std::move(stop)) {}

  /// `options` are those with which `freshet serve` starts the same server, but for its address.
  void set_server(std::string url, std::vector<std::string> options);
  void advance(const IngestProgress& progress);

  /// The server goes with the ingest, so this waits some seconds for any client that has asked it to stay.
  /// A stop during the wait ends it. One that came earlier has interrupted the ingest, and only shortens the wait.
  void end(const IngestReport& report);

  /// With `stay`, the client wants to see the end, and to ask about the last epoch.
  questions::Json describe(bool stay);

 private:
  using Clock = std::chrono::steady_clock;

  const char* phase() const;

  std::mutex mutex_;
  std::string store_;
  std::stop_token stop_;
  std::string server_url_;
  std::vector<std::string> server_options_;
  IngestProgress progress_;
  std::optional<std::string> failure_;  ///< Present once the ingest has ended, and empty if it is complete.
  bool interrupted_ = false;
  Clock::time_point wanted_until_;
};

}  // namespace freshet::server
