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

}  // namespace freshet::cli
