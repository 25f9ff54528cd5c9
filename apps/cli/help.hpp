#pragma once

#include <string>

#include "apps/cli/declaration.hpp"

namespace freshet::cli {

/// How a command is called, such as "freshet word STORE WORD [options]".
std::string synopsis(const CommandDeclaration& command);

/// How an argument is written, such as "-o, --output FILE".
std::string signature(const ArgumentDeclaration& argument);

/// Its help, with its choices.
std::string explanation(const ArgumentDeclaration& argument);

/// What `--help` prints.
std::string help_text(const CommandDeclaration& command);

}  // namespace freshet::cli
