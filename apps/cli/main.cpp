#include <csignal>
#include <cstdio>
#include <iostream>

#include "apps/cli/command.hpp"
#include "apps/cli/terminal.hpp"
#include "freshet/errors.hpp"

int main(int argc, char** argv) {
  using namespace freshet::cli;
  constexpr int kFailure = 1;
  constexpr int kWrongCall = 2;
  // A file that passes `ulimit -f` then fails to be written, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    parse_arguments(argc, argv)();
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw freshet::Error("cannot write to standard output");
    }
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
