#include <csignal>
#include <cstdint>
#include <cstdio>
#include <iostream>

#include "apps/cli/command.hpp"
#include "apps/cli/terminal.hpp"
#include "freshet/errors.hpp"

// Debian's Highway 1.0.3 calibrates a timer as soon as it is loaded, for benchmarks of its own that freshet never runs.
// That takes a quarter of a short command's time, so the program's definition takes the place of the library's.
namespace hwy::platform {
std::uint64_t TimerResolution() { return 1; }  // NOLINT(readability-identifier-naming)
}  // namespace hwy::platform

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
