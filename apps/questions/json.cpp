#include "apps/questions/json.hpp"

#include <nlohmann/json.hpp>

namespace freshet::questions {

std::string to_line(const Json& value) {
  const std::string line = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  // JSON escapes the first range of control characters, but a terminal may obey U+0080 to U+009F too.
  const bool is_plain = line.find('\xC2') == std::string::npos;
  return (is_plain ? line : value.dump(-1, ' ', true, Json::error_handler_t::replace)) + '\n';
}

}  // namespace freshet::questions
