#pragma once

#include <optional>
#include <string>

#include "pipelines/follow/event_parser.hpp"
#include "pipelines/follow/feed.hpp"
#include "pipelines/follow/session.hpp"
#include "pipelines/http/client.hpp"

namespace freshet::follow {

/// Listens to Wikimedia's EventStreams for one wiki's changes.
class EventStream : public Feed {
 public:
  /// Goes on after the event that `bookmarks` name, if that was of this stream and at `since`, and else from `since`.
  /// Warns if that is further before the `present` than a stream is sure to reach.
  EventStream(std::string url, std::string wiki, Session session, Time since, Time present, const Bookmarks& bookmarks);

  News next() override;

 private:
  struct Connection {
    EventParser parser;
    bool has_delivered = false;
  };

  void warn_of_forgotten_changes(Time present) const;
  std::optional<Failure> connect();
  /// Waits for bytes, and adds the changes that they complete. Returns why the connection ended, if it did.
  std::optional<Failure> receive(News& news);
  void take(const Event& event, News& news);
  std::string bookmark_prefix() const;

  std::string url_;
  std::string wiki_;
  Session session_;
  http::Client client_;
  Backoff backoff_;
  std::optional<Connection> connection_;
  std::optional<Failure> failure_;  ///< Waited for only once what came before it has been handed on.
  Time position_;
  std::string last_event_id_;
};

}  // namespace freshet::follow
