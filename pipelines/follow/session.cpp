#include "pipelines/follow/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "freshet/errors.hpp"
#include "freshet/version.hpp"
#include "pipelines/http/client.hpp"

namespace freshet::follow {
namespace {

using namespace std::chrono_literals;

constexpr int kMaxDoublings = 6;                      // Of one second, so about a minute.
constexpr std::chrono::seconds kMaxRetryAfter = 24h;  // A service that asks for more is broken.

}  // namespace

void Session::sleep(std::chrono::milliseconds duration) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  if (stop.stop_requested()) throw http::Cancelled();
}

std::string user_agent(const std::string& contact) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  if (contact.find_first_not_of(' ') == std::string::npos || std::ranges::any_of(contact, is_control)) {
    throw UsageError("--contact must be one line that tells the wiki's operators how to reach you, such as an email");
  }
  return fmt::format("freshet/{} ({})", version(), contact);
}

std::string with_query(const std::string& url, const std::string& query) {
  return url + (url.find('?') == std::string::npos ? '?' : '&') + query;
}

Failure http_failure(int status, std::optional<std::chrono::seconds> retry_after) {
  constexpr int kRequestTimeout = 408, kTooManyRequests = 429, kServerError = 500;
  const bool temporary = status == kRequestTimeout || status == kTooManyRequests || status >= kServerError;
  return {fmt::format("HTTP status {}", status), temporary, retry_after};
}

void Backoff::wait(const Failure& failure, const Session& session) {
  if (!failure.temporary && !has_worked_) throw InputError(fmt::format("{}: {}", url_, failure.cause));

  const std::chrono::seconds asked = std::min(failure.retry_after.value_or(0s), kMaxRetryAfter);
  const std::chrono::seconds delay = std::max(asked, std::chrono::seconds(1 << failures_));
  failures_ = std::min(failures_ + 1, kMaxDoublings);
  session.report(fmt::format("{}: {}; trying again in {} s", url_, failure.cause, delay.count()));
  session.sleep(delay);
}

void Backoff::succeeded() {
  failures_ = 0;
  has_worked_ = true;
}

}  // namespace freshet::follow
