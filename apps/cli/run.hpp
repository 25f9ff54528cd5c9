#pragma once

#include <functional>

#include "apps/cli/command.hpp"

namespace freshet::cli {

/// Declares the commands, runs the one that the arguments name, and returns the exit status.
int run_program(int argc, const char* const* argv, const std::function<void(Command&)>& declare);

}  // namespace freshet::cli
