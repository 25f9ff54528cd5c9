#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "apps/questions/json.hpp"
#include "freshet/ingest.hpp"

namespace freshet::server {

/// How far the ingest of this process has come, for those who watch it over HTTP. Any thread may call.
class IngestStatus {
 public:
  /// `store` is the folder as the user named it.
  explicit IngestStatus(std::string store) : store_(std::move(store)) {}

  void set_server_url(std::string url);
  void advance(const IngestProgress& progress);

  /// The server goes with the ingest, so this waits some seconds for any client that has asked it to stay.
  void end(const IngestReport& report, const std::stop_token& stop);

  /// With `stay`, the client wants to see the end, and to ask about the last epoch.
  questions::Json describe(bool stay);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  std::string store_;
  std::string server_url_;
  IngestProgress progress_;
  std::optional<std::string> failure_;  ///< Present once the ingest has ended, and empty if it is complete.
  Clock::time_point wanted_until_;
};

}  // namespace freshet::server
