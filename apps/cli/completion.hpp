#pragma once

#include <string>

#include "apps/cli/command.hpp"

namespace freshet::cli {

// Scripts that complete commands, options, choices and file names.
std::string bash_completion(const CommandDeclaration& program);
std::string zsh_completion(const CommandDeclaration& program);
std::string fish_completion(const CommandDeclaration& program);

}  // namespace freshet::cli
