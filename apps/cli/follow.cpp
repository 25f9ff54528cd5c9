#include "freshet/follow.hpp"

#include <memory>
#include <string>

#include "apps/cli/commands.hpp"
#include "apps/cli/heap.hpp"
#include "apps/cli/interruption.hpp"
#include "apps/cli/serving.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/cli/writer_options.hpp"

namespace freshet::cli {
namespace {

class FollowCommand {
 public:
  void declare(Command& command) {
    command.option("STORE", &store_, "The store to keep up to date. A new one is filled with the whole wiki first.")
        .required();
    command.option("--wiki", &options_.wiki, "The address of the wiki's api.php.").value_name("API_URL").required();
    command.option("--contact", &options_.contact, "Your own email or web address, for the wiki's operators.")
        .value_name("TEXT")
        .required();
    const Argument stream = command.option("--stream", &options_.stream, "Listen to EventStreams instead of polling.")
                                .value_name("SSE_URL");
    command
        .option("--since", &options_.since,
                "Start at this time, such as 2026-01-31T12:00Z, not where the store stands.")
        .value_name("TIME");
    command
        .option("--credentials", &options_.credentials_file,
                "For a private wiki: a bot password's name and password, on two lines.")
        .value_name("FILE");
    command.flag("--once", &options_.once, "Exit when the store has caught up.").excludes(stream);
    command.option("--interval", &options_.interval_seconds, "The time between polls; 2 by default.")
        .value_name("SECONDS");
    command.option("--rate", &options_.requests_a_minute, "Requests a minute, at most; 180 by default.")
        .value_name("N");
    command.option("--ca-file", &options_.ca_file, "The certificates that https trusts; else those in $SSL_CERT_FILE.")
        .value_name("FILE");
    declare_namespaces(command, &namespaces_);
    serving_.declare(command, "--serve");
    writer_.declare_resources(command);
    writer_.declare_settings(command);
  }

  void run() const {
    FollowOptions options = options_;
    options.namespaces = parse_namespaces(namespaces_);
    return_freed_memory_promptly();
    const Interruption interruption;
    options.stop = interruption.token();
    options.on_warning = warn;
    follow(store_, options, writer_.options(), [&](Writer& writer) { return serving_.start(Engine::of(writer)); });
  }

 private:
  std::string store_, namespaces_;
  FollowOptions options_;
  Serving serving_;
  WriterOptions writer_;
};

}  // namespace

void declare_follow(Command& program) {
  Command command = program.subcommand("follow", "Apply a wiki's edits, moves and deletions as they happen.");
  const auto state = std::make_shared<FollowCommand>();
  state->declare(command);
  command.examples(
      {"freshet follow team --wiki https://wiki.example.org/w/api.php --contact ops@example.org --serve 8080",
       "freshet follow enwiki --wiki https://en.wikipedia.org/w/api.php --contact ops@example.org --once"});
  command.run([state] { state->run(); });
}

}  // namespace freshet::cli
