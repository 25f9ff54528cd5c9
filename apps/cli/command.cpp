#include "apps/cli/command.hpp"

namespace freshet::cli {
namespace {

std::vector<std::string> split_names(const std::string& names) {
  const std::size_t comma = names.find(',');
  if (comma == std::string::npos) return {names};
  return {names.substr(0, comma), names.substr(comma + 1)};
}

bool takes_text(const Target& target) {
  return std::holds_alternative<std::string*>(target) || std::holds_alternative<std::optional<std::string>*>(target) ||
         std::holds_alternative<std::vector<std::string>*>(target);
}

}  // namespace

Argument& Argument::required(bool is_required) {
  declaration_->required = is_required;
  return *this;
}

Argument& Argument::value_name(const std::string& name) {
  declaration_->value_name = name;
  return *this;
}

Argument& Argument::one_of(const std::vector<std::string>& choices) {
  declaration_->choices = choices;
  return *this;
}

Argument& Argument::excludes(const Argument& other) {
  declaration_->excluded.push_back(other.declaration_);
  return *this;
}

Command Command::subcommand(const std::string& name, const std::string& summary) {
  declaration_->subcommands.push_back({.name = name, .path = declaration_->path + ' ' + name, .summary = summary});
  return Command(declaration_->subcommands.back());
}

Argument Command::option(const std::string& names, Target target, const std::string& help) {
  declaration_->arguments.push_back(
      {.names = split_names(names), .target = target, .help = help, .value_name = takes_text(target) ? "TEXT" : "N"});
  return Argument(declaration_->arguments.back());
}

}  // namespace freshet::cli
