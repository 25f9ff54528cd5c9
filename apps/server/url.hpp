#pragma once

#include <string>
#include <string_view>

#include "apps/questions/arguments.hpp"

namespace freshet::server {

/// The path of a request's target, still percent-encoded.
std::string_view path_of(std::string_view target);

/// Its query, read as a form: "+" is a space.
questions::Arguments query_of(std::string_view target);

/// A "%" that begins no escape stays as it is.
std::string percent_decode(std::string_view text);

}  // namespace freshet::server
