#include <csignal>
#include <cstdio>
#include <iostream>

#include "apps/cli/command.hpp"
#include "apps/cli/terminal.hpp"
#include "freshet/errors.hpp"

namespace freshet::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

void run(int argc, const char* const* argv) {
  CommandDeclaration declaration{
      .name = "freshet", .path = "freshet", .summary = "Word and article vectors from a stream of Wikipedia."};
  Command program(declaration);
  for (const auto declare : {declare_ingest, declare_follow, declare_upkeep, declare_questions, declare_export,
                             declare_eval, declare_retrofit, declare_serve, declare_manual}) {
    declare(program);
  }
  program.examples({"freshet ingest wiki simplewiki-latest-pages-articles-multistream.xml.bz2",
                    "freshet neighbors wiki otter", "freshet related wiki Otter --json", "freshet --version"});
  parse_arguments(declaration, argc, argv)();
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

}  // namespace
}  // namespace freshet::cli

int main(int argc, char** argv) {
  using namespace freshet::cli;
  // A file that passes `ulimit -f` then fails to be written, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    run(argc, argv);
  } catch (const freshet::UsageError& error) {
    warn(error.what());
    return kWrongCall;
  } catch (const freshet::NotFound& error) {
    warn(with_suggestions(error.what(), error.suggestions()));
    return kFailure;
  } catch (const std::exception& error) {
    warn(error.what());
    return kFailure;
  }
}
