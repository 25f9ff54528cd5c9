#pragma once

#include <string>

#include "apps/cli/command.hpp"

namespace freshet::cli {

/// How a command is called, such as "freshet word STORE WORD [options]".
std::string synopsis(const CommandDeclaration& command);

/// What `--help` prints.
std::string help_text(const CommandDeclaration& command);

}  // namespace freshet::cli
