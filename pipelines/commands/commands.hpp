#pragma once

#include "pipelines/commands/command.hpp"

namespace freshet::cli {

// Each adds its commands to the program. They all run at every start, so they declare and do nothing else.

// Reading corpora.

// Following a wiki.

// Lexicons.

// Looking after a store.

// Asking.

// Exports and experiments.

// Serving.

}  // namespace freshet::cli
