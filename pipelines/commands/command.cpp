#include "pipelines/commands/command.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

#include "freshet/errors.hpp"
#include "freshet/version.hpp"

namespace freshet::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

int report(const std::exception& error, int status) {
  std::cerr << "freshet: " << error.what() << '\n';
  return status;
}

}  // namespace

Argument& Argument::required() {
  option_->required();
  return *this;
}

Argument& Argument::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Argument& Argument::one_of(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices));
  return *this;
}

Argument& Argument::excludes(const Argument& other) {
  option_->excludes(other.option_);
  return *this;
}

Command Command::subcommand(const std::string& name, const std::string& summary) {
  return Command(*app_->add_subcommand(name, summary));
}

Argument Command::option(const std::string& names, Target target, const std::string& help) {
  CLI::Option* option = std::visit([&](auto* value) { return app_->add_option(names, *value, help); }, target);
  // Otherwise a repeating option would swallow the positional arguments after it.
  if (names.starts_with('-')) option->allow_extra_args(false);
  return Argument(option);
}

Argument Command::flag(const std::string& names, bool* target, const std::string& help) {
  return Argument(app_->add_flag(names, *target, help));
}

void Command::examples(std::initializer_list<const char*> lines) {
  std::string footer = "Examples:";
  for (const char* line : lines) footer.append("\n  ").append(line);
  app_->footer(footer);
}

void Command::run(std::function<void()> action) { app_->callback(std::move(action)); }

int run_program(int argc, const char* const* argv, const std::function<void(Command&)>& declare) {
  CLI::App app("Word and article vectors from a stream of Wikipedia.", "freshet");
  app.set_version_flag("--version", "freshet " + std::string(version()));
  app.require_subcommand(1);
  try {
    Command program(app);
    declare(program);
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongCall;
  } catch (const UsageError& error) {
    return report(error, kWrongCall);
  } catch (const std::exception& error) {
    return report(error, kFailure);
  }
}

}  // namespace freshet::cli
