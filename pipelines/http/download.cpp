#include "pipelines/http/download.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "freshet/version.hpp"

namespace freshet::http {
namespace {

constexpr int kOk = 200;
constexpr int kPartialContent = 206;
constexpr int kTooManyRequests = 429;
constexpr int kFirstServerError = 500;

/// With pauses that double from kWaitInterval, a download that has begun outlasts an outage of three minutes.
constexpr unsigned kMaxFailures = 11;
/// A wrong address should fail within a second.
constexpr unsigned kMaxFailuresAtStart = 3;
constexpr std::chrono::seconds kMaxPause{300};

/// Messages must not show a password.
std::string without_credentials(std::string url) {
  const std::size_t host = url.find("//") + 2;
  const std::size_t at = url.substr(0, url.find('/', host)).rfind('@');
  return at == std::string::npos ? url : url.erase(host, at + 1 - host);
}

}  // namespace

Download::Download(const std::string& url, std::uint64_t offset, WaitHandler on_wait)
    : ByteSource(without_credentials(url)),
      url_(url),
      on_wait_(std::move(on_wait)),
      client_({.user_agent = fmt::format("freshet/{} (streams a dump into word vectors)", freshet::version()),
               .on_wait = on_wait_}),
      delivered_(offset) {
  connect();
}

std::size_t Download::read(std::span<char> into) {
  while (delivered_ != size_) {
    try {
      const std::size_t size = client_.read(repeated_ > 0 ? into.first(std::min(repeated_, into.size())) : into);
      if (size == 0 && (size_ || repeated_ > 0)) throw ConnectionError("the reply ended early");
      if (repeated_ == 0) {
        delivered_ += size;
        failures_ = 0;
        return size;
      }
      repeated_ -= size;
    } catch (const ConnectionError& error) {
      wait_to_retry(error);
      connect();
    }
  }
  return 0;
}

void Download::connect() {
  Request request{.url = url_, .compressed = false};
  if (delivered_ > 0) request.headers.push_back(fmt::format("Range: bytes={}-", delivered_));
  for (;;) {
    try {
      return accept_reply(client_.send(request));
    } catch (const ConnectionError& error) {
      wait_to_retry(error);
    }
  }
}

void Download::accept_reply(int status) {
  const std::string cause = fmt::format("the server answered with status {}", status);
  if (status == kTooManyRequests || status >= kFirstServerError) throw ConnectionError(cause);
  if (status != kOk && status != kPartialContent) fail(cause);

  std::optional<std::string> length = client_.header("Content-Length");
  if (status == kPartialContent) {
    const std::string range = client_.header("Content-Range").value_or("");
    if (!range.starts_with(fmt::format("bytes {}-", delivered_))) fail("the server sent another range than was asked");
    length = range.substr(range.find('/') + 1);
  }
  std::optional<std::uint64_t> size;
  if (length && length != "*") size = std::strtoull(length->c_str(), nullptr, 10);
  const std::string version = client_.header("ETag").value_or(client_.header("Last-Modified").value_or(""));

  if (!started_ || delivered_ == 0) {
    size_ = size;
    version_ = version;
  } else if (version != version_ || (size && size_ && size != size_)) {
    fail("the file changed on the server while it was being read; run the command again");
  }
  repeated_ = status == kOk ? delivered_ : 0;
  started_ = true;
}

void Download::wait_to_retry(const ConnectionError& error) {
  if (failures_ == (started_ ? kMaxFailures : kMaxFailuresAtStart)) fail(error.what());
  const auto asked = std::min(client_.retry_after().value_or(std::chrono::seconds(0)), kMaxPause);
  const auto pause = std::max<std::chrono::milliseconds>(asked, kWaitInterval * (1 << failures_++));
  for (auto left = pause; left.count() > 0; left -= kWaitInterval) {
    std::this_thread::sleep_for(kWaitInterval);
    if (on_wait_) on_wait_();
  }
}

}  // namespace freshet::http
