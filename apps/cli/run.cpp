#include "apps/cli/run.hpp"

#include <cstdio>
#include <iostream>

#include "apps/cli/parse.hpp"
#include "apps/cli/terminal.hpp"
#include "freshet/errors.hpp"

namespace freshet::cli {
namespace {

constexpr int kSuccess = 0;
constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

void flush_output() {
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

}  // namespace

int run_program(int argc, const char* const* argv, const std::function<void(Command&)>& declare) {
  CommandDeclaration declaration{
      .name = "freshet", .path = "freshet", .summary = "Word and article vectors from a stream of Wikipedia."};
  try {
    Command program(declaration);
    declare(program);
    parse_arguments(declaration, argc, argv)();
    flush_output();
    return kSuccess;
  } catch (const UsageError& error) {
    warn(error.what());
    return kWrongCall;
  } catch (const NotFound& error) {
    warn(with_suggestions(error.what(), error.suggestions()));
    return kFailure;
  } catch (const std::exception& error) {
    warn(error.what());
    return kFailure;
  }
}

}  // namespace freshet::cli
