#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace freshet::cli {

/// An option or positional argument that has been declared.
class Argument {
 public:
  explicit Argument(CLI::Option* option) : option_(option) {}

  Argument& required();
  /// What `--help` calls its value, such as FILE.
  Argument& value_name(const std::string& name);
  Argument& one_of(const std::vector<std::string>& choices);
  Argument& excludes(const Argument& other);

 private:
  CLI::Option* option_;
};

/// A command of the program. It keeps CLI11, which is slow to compile, in one file.
class Command {
 public:
  /// Where a value goes. It must outlive the parse. An option with a vector repeats.
  using Target = std::variant<std::string*, std::uint64_t*, double*, std::optional<std::string>*,
                              std::optional<std::uint64_t>*, std::optional<double>*, std::vector<std::string>*>;

  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& summary);
  /// `names` is "--long", "-s,--long" or, for a positional argument, "NAME".
  Argument option(const std::string& names, Target target, const std::string& help);
  Argument flag(const std::string& names, bool* target, const std::string& help);
  /// Whole command lines, shown by `--help`.
  void examples(std::initializer_list<const char*> lines);
  /// What the command does. It fails by throwing: UsageError exits with 2, and anything else with 1.
  void run(std::function<void()> action);

 private:
  CLI::App* app_;
};

/// Declares the commands, runs the one that the arguments name, and returns the exit status.
int run_program(int argc, const char* const* argv, const std::function<void(Command&)>& declare);

}  // namespace freshet::cli
