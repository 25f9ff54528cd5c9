#include "apps/server/ingest_status.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <condition_variable>

namespace freshet::server {
namespace {

/// What one request to stay is good for. A browser lets a tab in the background ask once a second.
constexpr std::chrono::seconds kStay{3};
/// However often clients ask, since a script may be waiting for the ingest to exit.
constexpr std::chrono::seconds kLongestStay{10};

}  // namespace

void IngestStatus::set_server_url(std::string url) {
  const std::lock_guard lock(mutex_);
  server_url_ = std::move(url);
}

void IngestStatus::advance(const IngestProgress& progress) {
  const std::lock_guard lock(mutex_);
  progress_ = progress;
}

void IngestStatus::end(const IngestReport& report, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  failure_ = report.failure;
  const Clock::time_point latest = Clock::now() + kLongestStay;
  const auto deadline = [&] { return std::min(wanted_until_, latest); };
  std::condition_variable_any alarm;
  while (!stop.stop_requested() && Clock::now() < deadline()) {
    alarm.wait_until(lock, stop, deadline(), [] { return false; });
  }
}

questions::Json IngestStatus::describe(bool stay) {
  const std::lock_guard lock(mutex_);
  if (stay) wanted_until_ = Clock::now() + kStay;
  if (!failure_) {
    return {{"phase", progress_.finishing ? "settling" : "reading"},
            {"bytes_read", progress_.bytes_read},
            {"bytes_total", progress_.bytes_total}};
  }
  questions::Json ended{{"phase", failure_->empty() ? "finished" : "failed"}, {"store", store_}, {"url", server_url_}};
  if (!failure_->empty()) ended["error"] = *failure_;
  return ended;
}

}  // namespace freshet::server
