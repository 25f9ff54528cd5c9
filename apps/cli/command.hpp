#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace freshet::cli {

/// Where a value goes. It must outlive the parse. An option with a vector repeats, and one with a bool is a flag.
using Target = std::variant<std::string*, std::uint64_t*, double*, std::optional<std::string>*,
                            std::optional<std::uint64_t>*, std::optional<double>*, std::vector<std::string>*, bool*>;

struct ArgumentDeclaration {
  std::vector<std::string> names;  ///< The longest last.
  Target target;
  std::string help;
  std::string value_name;
  std::vector<std::string> choices;
  std::vector<const ArgumentDeclaration*> excluded;
  bool required = false;

  bool is_positional() const { return !names.back().starts_with('-'); }
  bool is_flag() const { return std::holds_alternative<bool*>(target); }
  bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(target); }
};

/// Its parts are in lists, so that they stay in place while more are declared.
struct CommandDeclaration {
  std::string name;
  std::string path;  ///< The words that call it, such as "freshet lexicon add".
  std::string summary;
  std::list<ArgumentDeclaration> arguments;
  std::list<CommandDeclaration> subcommands;
  std::vector<std::string> examples;
  std::function<void()> action;
};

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
  /// Whole command lines, shown by `--help`.
  void examples(std::vector<std::string> lines) { declaration_->examples = std::move(lines); }
  /// What the command does. It fails by throwing: UsageError exits with 2, and anything else with 1.
  void run(std::function<void()> action) { declaration_->action = std::move(action); }

  const CommandDeclaration& declaration() const { return *declaration_; }

 private:
  CommandDeclaration* declaration_;
};

/// Fills the targets of the command that the arguments name, and returns what is to be done. Throws UsageError.
std::function<void()> parse_arguments(const CommandDeclaration& program, int argc, const char* const* argv);

// Each adds its commands to the program. They all run at every start, so they declare and do nothing else.
void declare_ingest(Command& program);
void declare_follow(Command& program);
void declare_upkeep(Command& program);
void declare_questions(Command& program);
void declare_export(Command& program);
void declare_eval(Command& program);
void declare_retrofit(Command& program);
void declare_serve(Command& program);
void declare_manual(Command& program);

}  // namespace freshet::cli
