#include "apps/cli/help.hpp"

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "apps/cli/terminal.hpp"

namespace freshet::cli {
namespace {

/// With the widest signature beside it, an explanation fits 100 columns.
constexpr std::size_t kExplanationColumns = 72;
constexpr std::string_view kIndent = "  ";

void add_wrapped(Table& table, std::string term, const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) {
    if (!line.empty() && line.size() + word.size() >= kExplanationColumns) {
      table.add({std::exchange(term, ""), std::exchange(line, "")});
    }
    line += line.empty() ? word : ' ' + word;
  }
  table.add({term, line});
}

std::string section(std::string_view heading, const Table& table) {
  const std::string rows = table.text(kIndent);
  return rows.empty() ? "" : fmt::format("\n{}:\n{}", heading, rows);
}

}  // namespace

std::string synopsis(const CommandDeclaration& command) {
  if (!command.subcommands.empty()) return command.path + " COMMAND ...";
  std::string positionals;
  std::string options;
  bool has_more = false;
  for (const auto& argument : command.arguments) {
    if (argument.is_positional()) {
      positionals += argument.required ? ' ' + signature(argument) : " [" + signature(argument) + ']';
    } else if (argument.required) {
      options += fmt::format(" {} {}", argument.names.front(), argument.value_name);
    } else {
      has_more = true;
    }
  }
  return command.path + positionals + options + (has_more ? " [options]" : "");
}

std::string signature(const ArgumentDeclaration& argument) {
  if (argument.is_positional()) return argument.names.back() + (argument.repeats() ? "..." : "");
  return fmt::format("{}{}", fmt::join(argument.names, ", "), argument.is_flag() ? "" : ' ' + argument.value_name);
}

std::string explanation(const ArgumentDeclaration& argument) {
  if (argument.choices.empty()) return argument.help;
  return fmt::format("{} One of: {}.", argument.help, fmt::join(argument.choices, ", "));
}

std::string help_text(const CommandDeclaration& command) {
  Table subcommands;
  Table positionals;
  Table options;
  Table examples;
  for (const auto& subcommand : command.subcommands) add_wrapped(subcommands, subcommand.name, subcommand.summary);
  for (const auto& argument : command.arguments) {
    add_wrapped(argument.is_positional() ? positionals : options, signature(argument), explanation(argument));
  }
  for (const auto& example : command.examples) examples.add({example});
  const std::string more =
      command.subcommands.empty() ? "" : fmt::format("\n`{} COMMAND --help` explains each.\n", command.path);
  return fmt::format("{}\n\nUsage: {}\n{}{}{}{}{}", command.summary, synopsis(command),
                     section("Commands", subcommands), section("Arguments", positionals), section("Options", options),
                     section("Examples", examples), more);
}

}  // namespace freshet::cli
