#include "pipelines/follow/event_parser.hpp"

#include <algorithm>
#include <utility>

#include "freshet/errors.hpp"

namespace freshet::follow {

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
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view line = line_;
  if (std::exchange(first_line_, false) && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());

  if (!line.empty()) {
    const std::size_t colon = line.find(':');
    std::string_view value = colon == std::string_view::npos ? "" : line.substr(colon + 1);
    if (value.starts_with(' ')) value.remove_prefix(1);
    set_field(line.substr(0, colon), value);
    return;
  }
  if (!event_.data.empty()) {
    event_.data.pop_back();
    events.push_back(event_);
  }
  event_.data.clear();
}

void EventParser::set_field(std::string_view name, std::string_view value) {
  // The id is sent back as a header, and is copied into every event.
  constexpr std::size_t kMaxIdBytes = 4096;
  if (name == "data") event_.data.append(value).push_back('\n');
  if (name == "id" && value.size() <= kMaxIdBytes && value.find('\0') == std::string_view::npos) event_.id = value;
}

}  // namespace freshet::follow
