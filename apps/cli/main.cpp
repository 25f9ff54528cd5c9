#include "apps/cli/commands.hpp"
#include "apps/cli/run.hpp"

namespace freshet::cli {
namespace {

/// In the order that `--help` shows.
void declare_commands(Command& program) {
  declare_ingest(program);
  declare_follow(program);
  declare_lexicon(program);
  declare_links(program);
  declare_upkeep(program);
  declare_questions(program);
  declare_export(program);
  declare_eval(program);
  declare_retrofit(program);
  declare_serve(program);
  declare_manual(program);
  program.examples({"freshet ingest wiki simplewiki-latest-pages-articles-multistream.xml.bz2",
                    "freshet neighbors wiki otter", "freshet related wiki Otter --json", "freshet --version"});
}

}  // namespace
}  // namespace freshet::cli

int main(int argc, char** argv) { return freshet::cli::run_program(argc, argv, freshet::cli::declare_commands); }
