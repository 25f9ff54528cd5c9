#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "apps/cli/declaration.hpp"

namespace freshet::cli {

/// An option or positional argument that has been declared.
class Argument {
 public:
  explicit Argument(ArgumentDeclaration& declaration) : declaration_(&declaration) {}

  Argument& required(bool is_required = true);
  /// What `--help` calls its value. The shell completes file names for FILE, FOLDER and STORE.
  Argument& value_name(const std::string& name);
  Argument& one_of(const std::vector<std::string>& choices);
  Argument& excludes(const Argument& other);

 private:
  ArgumentDeclaration* declaration_;
};

/// Declares a command of the program. The parser, `--help`, the man page and shell completion all follow from that.
class Command {
 public:
  explicit Command(CommandDeclaration& declaration) : declaration_(&declaration) {}

  Command subcommand(const std::string& name, const std::string& summary);
  /// `names` is "--long", "-s,--long" or, for a positional argument, "NAME".
  Argument option(const std::string& names, Target target, const std::string& help);
  Argument flag(const std::string& names, bool* target, const std::string& help);
  /// Whole command lines, shown by `--help`.
  void examples(std::initializer_list<const char*> lines);
  /// What the command does. It fails by throwing: UsageError exits with 2, and anything else with 1.
  void run(std::function<void()> action);

  const CommandDeclaration& declaration() const { return *declaration_; }

 private:
  CommandDeclaration* declaration_;
};

}  // namespace freshet::cli
