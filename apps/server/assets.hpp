#pragma once

#include <string_view>

namespace freshet::server {

/// The text of a file that is built into the program, by its name without a folder. Empty if there is none.
std::string_view find_asset(std::string_view name);

}  // namespace freshet::server
