#include "pipelines/follow/event_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "pipelines/follow/notices.hpp"

namespace freshet::follow {
namespace {

using namespace std::chrono_literals;

constexpr const char* kEventBookmark = "follow.event";
constexpr std::chrono::days kLeastRetention{7};
constexpr auto kReconnectPause = 1s;
constexpr std::size_t kReadBytes = 64 << 10;
/// While catching up, about ten full fetches' worth of English Wikipedia's events.
constexpr int kMaxReads = 512;

}  // namespace

EventStream::EventStream(std::string url, std::string wiki, Session session, Time since, Time present,
                         const Bookmarks& bookmarks)
    : url_(std::move(url)),
      wiki_(std::move(wiki)),
      session_(std::move(session)),
      client_({.user_agent = session_.user_agent, .stop = session_.stop}),
      backoff_(url_),
      position_(since) {
  const auto mark = bookmarks.find(kEventBookmark);
  if (mark != bookmarks.end() && mark->second.starts_with(bookmark_prefix())) {
    last_event_id_ = mark->second.substr(bookmark_prefix().size());
  }
  warn_of_forgotten_changes(present);
}

void EventStream::warn_of_forgotten_changes(Time present) const {
  if (present - position_ <= kLeastRetention) return;
  session_.report(fmt::format(
      "the gap may be longer than the stream remembers: the store is from {}, and a stream keeps 7 to 31 days. To be "
      "sure, follow from that time with --since and --once, without --stream",
      format_time(position_)));
}

News EventStream::next() {
  if (failure_) {
    // Wikimedia cuts every connection after 15 minutes, which is no news.
    const bool routine = connection_ && connection_->has_delivered;
    connection_.reset();
    routine ? session_.sleep(kReconnectPause) : backoff_.wait(*failure_, session_);
    failure_.reset();
  }

  News news;
  try {
    if (!connection_) failure_ = connect();
    for (int reads = 0; !failure_ && reads < kMaxReads && (reads == 0 || client_.ready()); ++reads) {
      failure_ = receive(news);
    }
  } catch (const http::ConnectionError& error) {
    failure_ = Failure{error.what()};
  }
  news.time = position_;
  news.bookmarks[kEventBookmark] = bookmark_prefix() + last_event_id_;
  return news;
}

std::optional<Failure> EventStream::connect() {
  http::Request request{.url = url_, .headers = {"Accept: text/event-stream"}, .compressed = false};
  if (last_event_id_.empty()) {
    request.url = with_query(url_, "since=" + http::escape(format_time(position_ - kOverlap)));
  } else {
    request.headers.push_back("Last-Event-ID: " + last_event_id_);
  }

  const int status = client_.send(request);
  if (status != kHttpOk) return http_failure(status, client_.retry_after());
  const auto type = client_.header("Content-Type");
  if (type && !type->starts_with("text/event-stream")) return Failure{"the reply is " + *type + ", not events", false};
  connection_.emplace();
  return std::nullopt;
}

std::optional<Failure> EventStream::receive(News& news) {
  std::array<char, kReadBytes> buffer;
  const std::size_t size = client_.read(buffer);
  if (size == 0) return Failure{"the stream ended"};
  for (const Event& event : connection_->parser.feed({buffer.data(), size})) take(event, news);
  return std::nullopt;
}

void EventStream::take(const Event& event, News& news) {
  if (!event.id.empty()) last_event_id_ = event.id;
  try {
    const Notice notice = read_event(event.data);
    position_ = std::max(position_, notice.time);
    // Another wiki's event would only cost a fetch, so a wiki that gave no id takes them all.
    if (wiki_.empty() || notice.wiki == wiki_) std::ranges::copy(notice.changes, std::back_inserter(news.changes));
    connection_->has_delivered = true;
    backoff_.succeeded();
  } catch (const InputError& error) {
    session_.report(
        fmt::format("{}: skipped an event that is no page change or recent change: {}", url_, error.what()));
  }
}

// The time is part of it because an ingest can move the store to another.
std::string EventStream::bookmark_prefix() const { return fmt::format("{} {} ", format_time(position_), url_); }

}  // namespace freshet::follow
