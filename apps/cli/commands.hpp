#pragma once

#include "apps/cli/command.hpp"

namespace freshet::cli {

// Each adds its commands to the program. They all run at every start, so they declare and do nothing else.
void declare_ingest(Command& program);
void declare_follow(Command& program);
void declare_lexicon(Command& program);
void declare_links(Command& program);
void declare_upkeep(Command& program);
void declare_questions(Command& program);
void declare_export(Command& program);
void declare_eval(Command& program);
void declare_retrofit(Command& program);
void declare_serve(Command& program);
void declare_manual(Command& program);

}  // namespace freshet::cli
