#pragma once

#include <functional>

#include "apps/cli/declaration.hpp"

namespace freshet::cli {

/// Fills the targets of the command that the arguments name, and returns what is to be done. Throws UsageError.
std::function<void()> parse_arguments(const CommandDeclaration& program, int argc, const char* const* argv);

}  // namespace freshet::cli
