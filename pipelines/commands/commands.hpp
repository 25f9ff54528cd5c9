#pragma once

#include "pipelines/commands/command.hpp"

namespace freshet::cli {

// Each adds its commands to the program. They all run at every start, so they declare and do nothing else.

// Reading corpora.
void declare_ingest(Command& program);

// Following a wiki.
void declare_follow(Command& program);

// Lexicons.
void declare_lexicon(Command& program);

// Looking after a store.
void declare_upkeep(Command& program);

// Asking.
void declare_questions(Command& program);

// Exports and experiments.
void declare_links(Command& program);
void declare_export(Command& program);
void declare_eval(Command& program);
void declare_retrofit(Command& program);

// Serving.
void declare_serve(Command& program);
void declare_manual(Command& program);

}  // namespace freshet::cli
