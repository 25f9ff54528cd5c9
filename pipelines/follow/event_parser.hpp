#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace freshet::follow {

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
  void set_field(std::string_view name, std::string_view value);

  std::string line_;
  Event event_;
  bool first_line_ = true;
  bool after_return_ = false;
};

}  // namespace freshet::follow
