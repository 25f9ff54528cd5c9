#include "pipelines/commands/commands.hpp"
#include "pipelines/commands/program/run.hpp"

namespace freshet::cli {
namespace {

/// In the order that `--help` shows.
void declare_commands(Command& program) {
  // Reading corpora.
  declare_ingest(program);

  // Following a wiki.
  declare_follow(program);

  // Lexicons.
  declare_lexicon(program);

  // Looking after a store.
  declare_upkeep(program);

  // Asking.
  declare_questions(program);

  // Exports and experiments.
  declare_links(program);
  declare_export(program);
  declare_eval(program);
  declare_retrofit(program);

  // Serving.
  declare_serve(program);
  declare_manual(program);
}

}  // namespace
}  // namespace freshet::cli

int main(int argc, char** argv) { return freshet::cli::run_program(argc, argv, freshet::cli::declare_commands); }
