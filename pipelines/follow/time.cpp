#include "pipelines/follow/time.hpp"

#include <fmt/chrono.h>

#include "freshet/errors.hpp"
#include "pipelines/formats/timestamp.hpp"

namespace freshet::follow {

Time parse_time(std::string_view text) {
  const auto seconds = input::parse_timestamp(text);
  if (!seconds) throw InputError(fmt::format("\"{}\" is not a time such as 2026-01-31 or 2026-01-31T12:00:00Z", text));
  return Time(std::chrono::seconds(*seconds));
}

std::string format_time(Time time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time.time_since_epoch().count())); }

}  // namespace freshet::follow
