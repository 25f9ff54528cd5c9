#include "pipelines/formats/timestamp.hpp"

#include <time.h>

#include <algorithm>
#include <string>

#include "operators/text/scanning.hpp"
#include "pipelines/formats/file_names.hpp"

namespace freshet::input {

std::optional<std::int64_t> parse_timestamp(std::string_view text) {
  std::string whole_seconds(trim(text));
  std::ranges::replace(whole_seconds, 't', 'T');
  std::ranges::replace(whole_seconds, 'z', 'Z');
  if (whole_seconds.ends_with(" UTC")) whole_seconds.erase(whole_seconds.rfind(' '));
  if (const std::size_t dot = whole_seconds.find('.'); dot != std::string::npos) {
    whole_seconds.erase(dot, kDigits.skip(whole_seconds, dot + 1) - dot);
  }
  // strptime would take "2026" for 202-6 and the like.
  const std::size_t digits = kDigits.skip(whole_seconds);
  if (digits != 4 && digits != 8 && digits != 14) return std::nullopt;
  for (const char* format : {"%FT%T%z", "%FT%T", "%FT%R%z", "%FT%R", "%F %T%z", "%F %T", "%F %R%z", "%F %R", "%F",
                             "%Y%m%d", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S%z"}) {
    tm fields{};
    const char* end = ::strptime(whole_seconds.c_str(), format, &fields);
    if (end == nullptr || *end != '\0') continue;
    const tm written = fields;
    const std::int64_t seconds = ::timegm(&fields);
    if (fields.tm_mday == written.tm_mday) return seconds - written.tm_gmtoff;
  }
  return std::nullopt;
}

std::optional<std::int64_t> date_in_name(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dash = name.find("-20", name.find("wik"));
  if (dash == std::string_view::npos) return std::nullopt;
  const std::string_view date = name.substr(dash + 1);
  const bool has_dashes = kDigits.skip(date) == std::string_view("2026").size();
  return parse_timestamp(date.substr(0, has_dashes ? std::string_view("2026-01-31").size() : kDigits.skip(date)));
}

}  // namespace freshet::input
