// The commands that describe the program.

#include <fmt/core.h>

#include <iostream>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/completion.hpp"
#include "apps/cli/help.hpp"
#include "freshet/version.hpp"

namespace freshet::cli {
namespace {

constexpr std::string_view kPage = R"(.TH FRESHET 1 "" "freshet {}" "User Commands"
.nh
.ad l
.SH NAME
freshet \- word and article vectors from a stream of Wikipedia
.SH SYNOPSIS
.B freshet
.IR COMMAND " ..."
.SH DESCRIPTION
freshet reads a corpus into a store, which is a folder, and answers questions about its words and articles.
Every question works while another process writes to the store.
.PP
Results go to standard output, as aligned text or, with \fB\-\-json\fR, as JSON.
Progress and warnings go to standard error.
A file named \fB\-\fR is standard input or output.
.SH COMMANDS
{}.SH ENVIRONMENT
.TP
.B FRESHET_TOKEN
The bearer token that a write over HTTP must carry.
.SH EXIT STATUS
0 for success, 1 for a failure or an unknown word or title, and 2 for a wrong call.
)";

/// One line of plain text, which roff cannot take for a request.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    line += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : c == '"' ? "\\(dq" : std::string(1, c);
  }
  return line;
}

std::string man_sections(const CommandDeclaration& parent) {
  std::string text;
  for (const auto& command : parent.subcommands) {
    text += fmt::format(".SS {}\n{}\n", roff(synopsis(command)), roff(command.summary));
    for (const auto& argument : command.arguments) {
      text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(signature(argument)), roff(explanation(argument)));
    }
    std::string examples;
    for (const auto& example : command.examples) examples += roff(example) + '\n';
    if (!examples.empty()) text += fmt::format(".PP\n.EX\n{}.EE\n", examples);
    text += man_sections(command);
  }
  return text;
}

}  // namespace

void declare_manual(Command& program) {
  const CommandDeclaration& all = program.declaration();

  Command manual = program.subcommand("manual", "Print the man page.");
  manual.examples({"freshet manual | man -l -"});
  manual.run([&all] { std::cout << fmt::format(kPage, version(), man_sections(all)); });

  auto shell = std::make_shared<std::string>();
  Command completion = program.subcommand("completion", "Print the script by which a shell completes commands.");
  completion.option("SHELL", shell.get(), "The shell.").required().one_of({"bash", "zsh", "fish"});
  completion.examples({"source <(freshet completion bash)"});
  completion.run([&all, shell] {
    std::cout << (*shell == "bash"  ? bash_completion(all)
                  : *shell == "zsh" ? zsh_completion(all)
                                    : fish_completion(all));
  });
}

}  // namespace freshet::cli
