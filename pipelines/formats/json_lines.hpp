#pragma once

#include <string_view>

#include "pipelines/formats/batch.hpp"

namespace freshet::input {

/// Parses freshet's own JSON Lines from memory. Every article has passed validate(). It stops at the first bad record,
/// which is then the only one in `bad`.
Batch parse_json_lines(std::string_view body);

}  // namespace freshet::input
