#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace freshet::follow {

/// By the wiki's clock, which counts whole seconds.
using Time = std::chrono::sys_seconds;

/// Throws InputError if the text is no time.
Time parse_time(std::string_view text);

/// Such as "2026-01-31T12:00:00Z".
std::string format_time(Time time);

}  // namespace freshet::follow
