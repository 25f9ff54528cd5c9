#include "pipelines/follow/event_stream.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::mediawiki {
namespace {

using namespace std::chrono_literals;

constexpr const char* kEventBookmark = "follow.event";
constexpr std::chrono::days kLeastRetention{7};
constexpr auto kReconnectPause = 1s;
constexpr std::size_t kReadBytes = 64 << 10;
/// While catching up, about ten full fetches' worth of English Wikipedia's events.
constexpr int kMaxReads = 512;

/// The time at which each topic stands by an id such as [{"topic": "eqiad.…", "timestamp": 1767225601000}]. A topic
/// with an offset instead has yet to deliver, and is given `unheard`; one at the offset -1 has no past to deliver.
std::map<std::string, Time> topic_times(const std::string& id, Time unheard) {
  std::map<std::string, Time> times;
  const nlohmann::json topics = nlohmann::json::parse(id, nullptr, /*allow_exceptions=*/false);
  for (const nlohmann::json& topic : topics) {
    if (!topic.contains("topic") || !topic["topic"].is_string()) continue;
    if (topic.contains("timestamp") && topic["timestamp"].is_number_unsigned()) {
      times[topic["topic"]] = Time(std::chrono::seconds(topic["timestamp"].get<std::uint64_t>() / 1000));
    } else if (topic.contains("offset") && topic["offset"] != -1) {
      times[topic["topic"]] = unheard;
    }
  }
  return times;
}

class EventStream : public ChangeFeed {
 public:
  EventStream(std::string url, std::string wiki, Session session, Time since, Time present, const Bookmarks& bookmarks)
      : url_(std::move(url)),
        wiki_(std::move(wiki)),
        session_(std::move(session)),
        client_(session_.client),
        backoff_(url_),
        position_(since) {
    const auto mark = bookmarks.find(kEventBookmark);
    if (mark != bookmarks.end() && mark->second.starts_with(bookmark_prefix())) {
      last_event_id_ = mark->second.substr(bookmark_prefix().size());
    }
    if (present - since <= kLeastRetention) return;
    session_.report(fmt::format(
        "the gap may be longer than the stream remembers: the store is from {}, and a stream keeps 7 to 31 days. To be "
        "sure, follow from that time with `since` and `once`, without `stream`",
        format_time(since)));
  }

  News next() override {
    if (failure_) {
      // Wikimedia cuts every connection after 15 minutes, which is no news.
      const bool routine = connection_ && connection_->has_delivered;
      connection_.reset();
      if (routine) {
        session_.sleep(kReconnectPause);
      } else {
        backoff_.wait(*failure_, session_);
      }
      failure_.reset();
    }

    News news;
    try {
      if (!connection_) failure_ = connect();
      for (int reads = 0; !failure_ && reads < kMaxReads && (reads == 0 || client_.ready()); ++reads) {
        failure_ = receive(news);
      }
    } catch (const http::ConnectionError& error) {
      failure_ = Failure::of(error);
    }
    news.time = position_.time();
    news.bookmarks[kEventBookmark] = bookmark_prefix() + last_event_id_;
    return news;
  }

 private:
  struct Connection {
    EventParser parser;
    bool has_delivered = false;
  };

  std::optional<Failure> connect() {
    http::Request request{.url = url_, .headers = {"Accept: text/event-stream"}, .compressed = false};
    if (last_event_id_.empty()) {
      request.url = http::with_query(url_, "since=" + http::escape(format_time(position_.time() - kOverlap)));
    } else {
      request.headers.push_back("Last-Event-ID: " + last_event_id_);
    }

    const int status = client_.send(request);
    if (status != http::kOk) return http_failure(status, client_.retry_after());
    const auto type = client_.header("Content-Type");
    if (type && !type->starts_with("text/event-stream")) {
      return Failure{"the reply is " + *type + ", not events", Failure::Kind::kDoubtful};
    }
    connection_.emplace();
    return std::nullopt;
  }

  /// Waits for bytes, and adds the changes that they complete. Returns why the connection ended, if it did.
  std::optional<Failure> receive(News& news) {
    std::array<char, kReadBytes> buffer;
    const std::size_t size = client_.read(buffer);
    if (size == 0) return Failure{"the stream ended"};
    for (const Event& event : connection_->parser.feed({buffer.data(), size})) take(event, news);
    return std::nullopt;
  }

  void take(const Event& event, News& news) {
    if (!event.id.empty()) last_event_id_ = event.id;
    try {
      const Notice notice = read_event(event.data);
      position_.note(notice, event.id);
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
  std::string bookmark_prefix() const { return fmt::format("{} {} ", format_time(position_.time()), url_); }

  std::string url_;
  std::string wiki_;
  Session session_;
  http::Client client_;
  Backoff backoff_;
  std::optional<Connection> connection_;
  std::optional<Failure> failure_;  ///< Waited for only once what came before it has been handed on.
  Watermark position_;
  std::string last_event_id_;
};

}  // namespace

std::vector<Event> EventParser::feed(std::string_view bytes) {
  std::vector<Event> events;
  while (!bytes.empty()) {
    if (std::exchange(after_return_, false) && bytes.starts_with('\n')) bytes.remove_prefix(1);
    const std::size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
    if (event_.data.size() + line_.size() + end > kMaxEventBytes) {
      throw InputError("an event is longer than " + std::to_string(kMaxEventBytes >> 20) + " MiB");
    }
    line_.append(bytes.substr(0, end));
    if (end == bytes.size()) break;
    after_return_ = bytes[end] == '\r';
    bytes.remove_prefix(end + 1);
    end_line(events);
    line_.clear();
  }
  return events;
}

void EventParser::end_line(std::vector<Event>& events) {
  std::string_view line = line_;
  if (std::exchange(first_line_, false) && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());

  if (!line.empty()) {
    // The id is sent back as a header, and is copied into every event.
    constexpr std::size_t kMaxIdBytes = 4096;
    const std::string_view name = take_until(line, ":");
    const std::string_view value = line.substr(line.starts_with(' ') ? 1 : 0);
    if (name == "data") event_.data.append(value).push_back('\n');
    if (name == "id" && value.size() <= kMaxIdBytes && value.find('\0') == kNowhere) event_.id = value;
    return;
  }
  if (!event_.data.empty()) {
    event_.data.pop_back();
    events.push_back(event_);
  }
  event_.data.clear();
}

void Watermark::note(const Notice& notice, const std::string& id) {
  constexpr std::size_t kMaxTopics = 64;
  constexpr auto kLongestLull = 1h;
  ++events_;
  if (!notice.is_canary && notice.time - time_ < kLongestLull) topics_.erase(kUnheard);
  std::map<std::string, Time> times = topic_times(id, time_);
  if (!notice.topic.empty()) times[notice.topic] = notice.time;
  for (const auto& [name, time] : times) {
    if (topics_.size() >= kMaxTopics && !topics_.contains(name)) continue;
    Topic& topic = topics_[name];
    if (time <= topic.time && name != notice.topic) continue;
    topic.time = time;
    if (!notice.is_canary || time < notice.time) topic.idle_from = events_ + kIdleEvents;
  }
  if (notice.is_canary) return;
  Time reached = notice.time;
  for (const auto& [name, topic] : topics_) {
    if (events_ < topic.idle_from) reached = std::min(reached, topic.time);
  }
  time_ = std::max(time_, reached);
}

std::unique_ptr<ChangeFeed> listen(std::string url, std::string wiki, Session session, Time since, Time present,
                                   const Bookmarks& bookmarks) {
  return std::make_unique<EventStream>(std::move(url), std::move(wiki), std::move(session), since, present, bookmarks);
}

}  // namespace freshet::mediawiki
