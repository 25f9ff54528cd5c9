#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pipelines/follow/feed.hpp"
#include "pipelines/follow/session.hpp"

namespace freshet::mediawiki {

struct Event {
  std::string id;  ///< The last that the server gave, which may be an earlier event's.
  std::string data;

  bool operator==(const Event&) const = default;
};

/// Splits one connection's server-sent events, by the HTML standard. An event that the connection cuts off is lost with
/// the parser.
class EventParser {
 public:
  /// Wikimedia's events have a few kilobytes.
  static constexpr std::size_t kMaxEventBytes = 16 << 20;

  /// The events that `bytes` complete. The bytes may be split anywhere. Throws InputError past the limit.
  std::vector<Event> feed(std::string_view bytes);

 private:
  void end_line(std::vector<Event>& events);

  std::string line_;
  Event event_;
  bool first_line_ = true;
  bool after_return_ = false;
};

/// The moment before which every event of a stream has come.
///
/// A stream interleaves one topic for each data centre. Each is in order, but during a catch-up a quiet one runs days
/// ahead of a busy one. So the watermark is the time of the topic that is furthest behind, of those that still deliver.
class Watermark {
 public:
  explicit Watermark(Time start) : time_(start), topics_{{kUnheard, {start, kIdleEvents}}} {}

  /// `id` is the event's, which says where each topic stands.
  void note(const Notice& notice, const std::string& id);
  Time time() const noexcept { return time_; }

  /// A topic that has been silent for this many events has nothing left. Kafka alternates after a few hundred.
  static constexpr std::uint64_t kIdleEvents = 2000;

 private:
  /// Stands for the busy topic until that is heard, since a quiet one may come first.
  static constexpr const char* kUnheard = "";

  struct Topic {
    Time time;
    std::uint64_t idle_from = 0;  ///< Counted in events.
  };

  Time time_;
  std::map<std::string, Topic> topics_;
  std::uint64_t events_ = 0;
};

/// Listens to Wikimedia's EventStreams for one wiki's changes. It goes on after the event that `bookmarks` name, if
/// that was of this stream and at `since`, and else from `since`. Warns if that is further before the `present` than a
/// stream is sure to reach.
std::unique_ptr<ChangeFeed> listen(std::string url, std::string wiki, Session session, Time since, Time present,
                                   const Bookmarks& bookmarks);

}  // namespace freshet::mediawiki
