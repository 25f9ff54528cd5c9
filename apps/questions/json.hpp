#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace freshet::questions {

/// JSON for answers. Members keep their order, and a score prints with no more digits than a float has.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

/// On one line that a terminal may show. Bytes that are not UTF-8 become U+FFFD.
std::string to_line(const Json& value);

}  // namespace freshet::questions
