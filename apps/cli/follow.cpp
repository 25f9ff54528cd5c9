#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "apps/cli/commands.hpp"
#include "apps/cli/heap.hpp"
#include "apps/cli/interruption.hpp"
#include "apps/cli/serving.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/cli/writer_options.hpp"
#include "pipelines/follow/event_stream.hpp"
#include "pipelines/follow/follower.hpp"
#include "pipelines/follow/recent_changes.hpp"

namespace freshet::cli {
namespace {

using namespace follow;

class FollowCommand {
 public:
  void declare(Command& command) {
    command.option("STORE", &store_, "The store to keep up to date. A new one is filled with the whole wiki first.")
        .required();
    command.option("--wiki", &wiki_, "The address of the wiki's api.php.").value_name("API_URL").required();
    command.option("--contact", &contact_, "Your own email or web address, for the wiki's operators.")
        .value_name("TEXT")
        .required();
    const Argument stream =
        command.option("--stream", &stream_, "Listen to EventStreams instead of polling.").value_name("SSE_URL");
    command.option("--since", &since_, "Start at this time, such as 2026-01-31T12:00Z, not where the store stands.")
        .value_name("TIME");
    command
        .option("--credentials", &credentials_, "For a private wiki: a bot password's name and password, on two lines.")
        .value_name("FILE");
    command.flag("--once", &once_, "Exit when the store has caught up.").excludes(stream);
    command.option("--interval", &interval_seconds_, "The time between polls; 2 by default.").value_name("SECONDS");
    command.option("--rate", &requests_a_minute_, "Requests a minute, at most; 180 by default.").value_name("N");
    declare_namespaces(command, &namespaces_);
    serving_.declare(command, "--serve");
    writer_.declare_resources(command);
    writer_.declare_settings(command);
  }

  void run() const {
    check_options();
    const std::optional<Time> start = since();
    const std::vector<int> namespaces = parse_namespaces(namespaces_);
    return_freed_memory_promptly();
    const Interruption interruption;
    const Session session{user_agent(contact_), interruption.token(), warn};
    ActionApi api(api_settings(), session);
    Wiki wiki(api, {namespaces.begin(), namespaces.end()});
    try {
      Engine engine(store_, store_options(wiki));
      const auto server = serving_.start(engine);
      Follower follower(engine, api, wiki, session);
      const Time position = follower.prepare(start);
      warn("following the changes since " + format_time(position));
      if (stream_.empty()) {
        RecentChanges feed(api, session, position, poll_interval());
        follower.follow(feed);
      } else {
        EventStream feed(stream_, wiki.site().id, session, position, api.time(), engine.bookmarks());
        follower.follow(feed);
      }
    } catch (const http::Cancelled&) {
      // The position was committed with the last epoch, so there is nothing to save.
    }
  }

 private:
  void check_options() const {
    constexpr double kMaxIntervalSeconds = 86400;
    if (!http::is_url(wiki_)) throw UsageError("--wiki needs an address such as https://en.wikipedia.org/w/api.php");
    if (!stream_.empty() && !http::is_url(stream_)) throw UsageError("--stream needs an http or https address");
    if (!(interval_seconds_ >= 0 && interval_seconds_ <= kMaxIntervalSeconds)) {
      throw UsageError("--interval must be between 0 and 86400 seconds");
    }
    if (requests_a_minute_ == 0) throw UsageError("--rate must be at least 1");
  }

  std::optional<Time> since() const try {
    return since_ ? std::optional(parse_time(*since_)) : std::nullopt;
  } catch (const InputError& error) {
    throw UsageError(std::string("--since: ") + error.what());
  }

  ActionApi::Settings api_settings() const {
    ActionApi::Settings settings{wiki_, std::chrono::microseconds(std::chrono::minutes(1)) / requests_a_minute_};
    if (!credentials_.empty()) settings.credentials = read_credentials(credentials_);
    return settings;
  }

  /// Only a new store waits for the wiki, so one that exists is served even during an outage.
  Options store_options(Wiki& wiki) const {
    Options options = writer_.options();
    if (store_exists(store_)) return options;
    const std::string& language = wiki.site().language;
    if (!options.language) options.language = language;
    return options;
  }

  std::optional<std::chrono::milliseconds> poll_interval() const {
    if (once_) return std::nullopt;
    return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(interval_seconds_));
  }

  std::string store_, wiki_, contact_, stream_, credentials_, namespaces_;
  std::optional<std::string> since_;
  bool once_ = false;
  double interval_seconds_ = 2;
  std::uint64_t requests_a_minute_ = 180;  // Wikimedia allows 200.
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
