// The commands that fill a store: ingest and follow.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <memory>
#include <set>
#include <sstream>

#include "apps/cli/options.hpp"
#include "apps/cli/process.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/serving.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/questions/json.hpp"
#include "apps/questions/text.hpp"
#include "freshet/follow.hpp"

namespace freshet::cli {
namespace {

/// What both commands are told.
struct FillCall {
  /// `options` are those of either command.
  void declare_shared(Command& command, auto& options) {
    command.option("--tag", &options.tags, "A tag for every article, beside its own. It repeats.").value_name("TAG");
    command.option("--templates", &options.templates_file, "A table of further templates whose words wikitext keeps.")
        .value_name("FILE");
    command.option("--namespaces", &namespaces, "The namespaces to read, by number; 0, the articles, by default.")
        .value_name("N,...");
    command
        .option("--ca-file", &options.ca_file,
                "The certificates that https trusts; else $SSL_CERT_FILE, or the system's.")
        .value_name("FILE");
    serving.declare(command, "--serve");
    writer.declare_resources(command);
    writer.declare_settings(command);
  }

  std::vector<int> namespace_ids() const {
    std::set<int> ids;
    std::istringstream list(namespaces.empty() ? "0" : namespaces + ',');
    for (std::string item; std::getline(list, item, ',');) {
      const auto id = questions::number_in<int>(questions::trimmed(item));
      if (!id || *id < 0) {
        throw UsageError(fmt::format("--namespaces: \"{}\" is not a whole number of at least 0", item));
      }
      ids.insert(*id);
    }
    return {ids.begin(), ids.end()};
  }

  OnOpen start_server(server::IngestStatus* ingest = nullptr) const {
    return [this, ingest](Writer& opened) -> std::shared_ptr<void> { return serving.start(&opened, ingest); };
  }

  std::string store;
  std::string namespaces;
  Serving serving;
  WriterOptions writer;
};

void print_report(const IngestReport& report, bool json) {
  const questions::Json counts = questions::counts_json(report);
  auto answer = questions::info_json(report.info);
  answer.update(counts);
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts.items()) {
    if (count != 0 || parts.empty()) parts.push_back(fmt::format("{} {}", count.get<std::uint64_t>(), name));
  }
  if (!json) return print_outcome(fmt::to_string(fmt::join(parts, ", ")), report.info, false);
  std::cout << questions::to_line(answer);
}

void take_shard(std::string_view text, IngestOptions& options) {
  const std::size_t slash = text.find('/');
  const auto index = questions::number_in<std::uint32_t>(text.substr(0, slash));
  const auto count = questions::number_in<std::uint32_t>(text.substr(slash + 1));
  if (slash == text.npos || !index || !count) throw UsageError("--shard takes I/N, such as 0/4, with I below N");
  options.shard = *index;
  options.shards = *count;
}

struct IngestCall : FillCall {
  IngestReport read() {
    if (writer.options().memory != 0) return_freed_memory_promptly(writer.options().memory);
    const Interruption interruption;
    const ProgressBar bar;
    options.namespaces = namespace_ids();
    if (shard) take_shard(*shard, options);
    options.settle = !rough;
    options.stop = interruption.token();
    options.on_warning = ProgressBar::warn;
    server::IngestStatus status(store, options.stop);
    options.on_progress = [&](const IngestProgress& progress) {
      bar.draw(progress);
      status.advance(progress);
    };
    options.on_end = [&](const IngestReport& report) { status.end(report); };
    return ingest(store, inputs, options, writer.options(), start_server(&status));
  }

  void run() {
    const IngestReport report = read();
    print_report(report, json);
    if (report.bad > 0 && !options.strict) {
      warn(fmt::format("{} bad record{} skipped", report.bad, report.bad == 1 ? "" : "s"));
    }
    if (!report.failure.empty()) throw Error(report.failure);
  }

  std::vector<std::string> inputs;
  IngestOptions options;
  std::optional<std::string> shard;
  bool rough = false;
  bool json = false;
};

struct FollowCall : FillCall {
  void run() {
    return_freed_memory_promptly(writer.options().memory);
    const Interruption interruption;
    options.namespaces = namespace_ids();
    options.stop = interruption.token();
    options.on_warning = warn;
    follow(store, options, writer.options(), start_server());
  }

  FollowOptions options;
};

}  // namespace

void declare_ingest(Command& program) {
  Command command =
      program.subcommand("ingest", "Make or update a store from dumps, JSON, CSV, Markdown, HTML, wikitext or text.");
  const auto call = std::make_shared<IngestCall>();
  IngestOptions& options = call->options;
  command.option("STORE", &call->store, "The store's folder, which is made if it is missing.").required();
  command.option("INPUT", &call->inputs, "Files, folders or http(s) URLs, or - for standard input.").required();
  command.option("--strict", &options.strict, "Stop at the first bad record.");
  command.option("--prune", &options.prune, "Remove the articles that the input no longer has.");
  command.option("--force-prune", &options.force_prune, "Prune even if the input looks incomplete.");
  command.option("--id-prefix", &options.id_prefix, "Put this before each id, to keep two sources apart.")
      .value_name("TEXT");
  command.option("--shard", &call->shard, "Read one part of the input, counted from 0, for `merge`.").value_name("I/N");
  command.option("--no-settle", &call->rough, "Leave rough views, for a store that will be merged or added to.");
  command.option("--json", &call->json, "Print the counts and the store's info as JSON.");
  command.option("--format", &options.format, "The input's format; told by its content or its name by default.")
      .value_name("NAME")
      .one_of(input_formats());
  command.option("--wiki-id", &options.wiki, "The one wiki to read from a file that mixes them, such as enwiki.")
      .value_name("ID");
  command
      .option("--text-field", &options.text_fields, "The column or JSON field of the text, as in doc.body. It repeats.")
      .value_name("PATH");
  command.option("--id-field", &options.id_field, "The column or JSON field of the id.").value_name("PATH");
  command.option("--title-field", &options.title_field, "The column or JSON field of the title.").value_name("PATH");
  command.option("--links-field", &options.links_field, "The column or JSON field of the titles that it links to.")
      .value_name("PATH");
  command.option("--tags-field", &options.tags_field, "The column or JSON field of the tags.").value_name("PATH");
  command.option("--contact", &options.contact, "Your own email or web address, for the servers of downloads.");
  call->declare_shared(command, options);
  command.examples({"freshet ingest wiki corpus.jsonl",
                    "freshet ingest simple simplewiki-latest-pages-articles-multistream.xml.bz2 --serve 8080",
                    "freshet ingest simple newer-dump/ --prune",
                    "freshet ingest notes ~/notes --tag mine --id-prefix notes/",
                    "freshet ingest tickets export.json --id-field key --text-field summary --text-field body"});
  command.run([call] { call->run(); });
}

void declare_follow(Command& program) {
  Command command = program.subcommand("follow", "Apply a wiki's edits, moves and deletions as they happen.");
  const auto call = std::make_shared<FollowCall>();
  FollowOptions& options = call->options;
  command.option("STORE", &call->store, "The store to keep up to date. A new one is filled with the whole wiki first.")
      .required();
  command.option("--wiki", &options.wiki, "The address of the wiki's api.php.").value_name("API_URL").required();
  command.option("--contact", &options.contact, "Your own email or web address, for the wiki's operators.")
      .value_name("TEXT")
      .required();
  const Argument stream =
      command.option("--stream", &options.stream, "Listen to EventStreams instead of polling.").value_name("SSE_URL");
  command
      .option("--since", &options.since, "Start at this time, such as 2026-01-31T12:00Z, not where the store stands.")
      .value_name("TIME");
  command
      .option("--credentials", &options.credentials_file,
              "For a private wiki: a bot password's name and password, on two lines.")
      .value_name("FILE");
  command.option("--once", &options.once, "Exit when the store has caught up.").excludes(stream);
  command.option("--interval", &options.interval_seconds, "The time between polls; 2 by default.")
      .value_name("SECONDS");
  command.option("--rate", &options.requests_a_minute, "Requests a minute, at most; 180 by default.").value_name("N");
  call->declare_shared(command, options);
  command.examples(
      {"freshet follow team --wiki https://wiki.example.org/w/api.php --contact ops@example.org --serve 8080",
       "freshet follow enwiki --wiki https://en.wikipedia.org/w/api.php --contact ops@example.org --once"});
  command.run([call] { call->run(); });
}

}  // namespace freshet::cli
