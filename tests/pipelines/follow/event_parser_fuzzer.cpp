#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "freshet/errors.hpp"
#include "pipelines/follow/event_stream.hpp"
#include "pipelines/follow/feed.hpp"

// Any bytes give the same events however they are split, and any event is read or refused.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace freshet::mediawiki;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);

  EventParser parser;
  std::vector<Event> events;
  const std::size_t piece = 1 + size % 7;
  for (std::size_t at = 0; at < size; at += piece) {
    for (Event& event : parser.feed(bytes.substr(at, piece))) events.push_back(std::move(event));
  }
  if (events != EventParser().feed(bytes)) std::abort();

  for (const Event& event : events) {
    try {
      read_event(event.data);
    } catch (const freshet::InputError&) {
    }
  }
  return 0;
}
