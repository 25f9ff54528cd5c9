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

void IngestStatus::set_server(std::string url, std::vector<std::string> options) {
  const std::lock_guard lock(mutex_);
  server_url_ = std::move(url);
  server_options_ = std::move(options);
}

void IngestStatus::advance(const IngestProgress& progress) {
  const std::lock_guard lock(mutex_);
  progress_ = progress;
}

void IngestStatus::end(const IngestReport& report) {
  std::unique_lock lock(mutex_);
  failure_ = report.failure;
  interrupted_ = stop_.stop_requested() && !report.failure.empty();
  const std::stop_token later_stop = interrupted_ ? std::stop_token() : stop_;
  const Clock::time_point latest = Clock::now() + (interrupted_ ? kStay : kLongestStay);
  const auto deadline = [&] { return std::min(wanted_until_, latest); };
  std::condition_variable_any alarm;
  while (!later_stop.stop_requested() && Clock::now() < deadline()) {
    alarm.wait_until(lock, later_stop, deadline(), [] { return false; });
  }
}

questions::Json IngestStatus::describe(bool stay) {
  const std::lock_guard lock(mutex_);
  if (stay) wanted_until_ = Clock::now() + kStay;
  questions::Json status{{"phase", phase()}};
  if (failure_) {
    status.update({{"store", store_}, {"url", server_url_}, {"options", server_options_}});
  } else {
    status.update({{"bytes_read", progress_.bytes_read}, {"bytes_total", progress_.bytes_total}});
  }
  if (const std::string error = failure_.value_or(progress_.failure); !error.empty()) status["error"] = error;
  return status;
}

const char* IngestStatus::phase() const {
  if (!failure_ && stop_.stop_requested()) return "stopping";
  if (!failure_) return progress_.finishing ? "settling" : "reading";
  if (failure_->empty()) return "finished";
  return interrupted_ ? "interrupted" : "failed";
}

}  // namespace freshet::server
