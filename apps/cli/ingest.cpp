#include "freshet/ingest.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/interruption.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/serving.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/cli/writer_options.hpp"
#include "apps/questions/answers.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::cli {
namespace {

void print(const IngestReport& outcome, bool json) {
  const std::pair<const char*, std::uint64_t> counts[] = {
      {"stored", outcome.stored},   {"unchanged", outcome.unchanged}, {"outdated", outcome.outdated},
      {"removed", outcome.removed}, {"skipped", outcome.skipped},     {"bad", outcome.bad}};
  const Info& info = outcome.info;
  if (json) {
    auto answer = questions::info_json(info);
    for (const auto& [name, count] : counts) answer[name] = count;
    std::cout << questions::to_line(answer);
    return;
  }
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts) {
    if (count > 0 || parts.empty()) parts.push_back(fmt::format("{} {}", count, name));
  }
  std::cout << fmt::format("{}: {} articles, {} words and {} links at epoch {}\n", fmt::join(parts, ", "),
                           info.articles, info.words, info.links, info.epoch);
}

class IngestCommand {
 public:
  void declare(Command& command) {
    command.option("STORE", &store_, "The store's folder, which is made if it is missing.").required();
    command.option("INPUT", &inputs_, "Files, folders or http(s) URLs, or - for standard input.").required();
    command.flag("--strict", &job_.strict, "Stop at the first bad record.");
    command.flag("--prune", &job_.prune, "Remove the articles that the input no longer has.");
    command.option("--shard", &shard_, "Read one part of the input, counted from 0, for `merge`.").value_name("I/N");
    command.flag("--no-settle", &rough_, "Leave rough views, for a store that will be merged or added to.");
    command.flag("--json", &json_, "Print the counts and the store's info as JSON.");
    command
        .option("--contact", &job_.contact, "Your own email or web address, for the operators of a download's server.")
        .value_name("TEXT");
    command.option("--ca-file", &job_.ca_file, "The certificates that https trusts; else those in $SSL_CERT_FILE.")
        .value_name("FILE");
    declare_reading(command);
    serving_.declare(command, "--serve");
    writer_.declare_resources(command);
    writer_.declare_settings(command);
  }

  void run() const {
    const Interruption interruption;
    const IngestOptions job = make_job(interruption.token());
    const Options options = writer_.options();
    const IngestReport outcome = ingest(job, options);
    print(outcome, json_);
    if (outcome.bad > 0 && !job.strict) {
      warn(fmt::format("{} bad record{} skipped", outcome.bad, outcome.bad == 1 ? "" : "s"));
    }
    if (!outcome.failure.empty()) throw Error(outcome.failure);
  }

 private:
  void declare_reading(Command& command) {
    IngestOptions& reading = job_;
    command.option("--format", &reading.format, "The input's format; told by its content by default.")
        .value_name("NAME")
        .one_of(input_formats());
    declare_namespaces(command, &namespaces_);
    command.option("--wiki-id", &reading.wiki, "The one wiki to read from a file that mixes them, such as enwiki.")
        .value_name("ID");
    command.option("--text-field", &reading.text_fields, "Where your JSON has its text, such as doc.body. It repeats.")
        .value_name("PATH");
    command.option("--id-field", &reading.id_field, "Where your JSON has its id.").value_name("PATH");
    command.option("--title-field", &reading.title_field, "Where your JSON has its title.").value_name("PATH");
    command.option("--links-field", &reading.links_field, "Where your JSON has the titles that it links to.")
        .value_name("PATH");
  }

  IngestOptions make_job(std::stop_token stop) const {
    IngestOptions job = job_;
    job.namespaces = parse_namespaces(namespaces_);
    if (shard_) {
      const std::size_t slash = shard_->find('/');
      const auto index = to_number<std::uint32_t>(shard_->substr(0, slash));
      const auto count = to_number<std::uint32_t>(shard_->substr(slash + 1));
      if (slash == kNowhere || !index || !count) throw UsageError("--shard takes I/N, such as 0/4");
      job.shard = *index;
      job.shards = *count;
    }
    job.settle = !rough_;
    job.stop = std::move(stop);
    job.on_warning = ProgressBar::warn;
    return job;
  }

  IngestReport ingest(IngestOptions job, const Options& options) const {
    const ProgressBar bar;
    job.on_progress = [&](const IngestProgress& progress) { bar.draw(progress); };
    return freshet::ingest(store_, inputs_, job, options,
                           [&](Writer& writer) { return serving_.start(Engine::of(writer)); });
  }

  std::string store_;
  std::vector<std::string> inputs_;
  IngestOptions job_;
  std::string namespaces_;
  std::optional<std::string> shard_;
  bool rough_ = false;
  bool json_ = false;
  Serving serving_;
  WriterOptions writer_;
};

}  // namespace

void declare_ingest(Command& program) {
  Command command = program.subcommand("ingest", "Make or update a store from dumps, JSON Lines or text files.");
  const auto state = std::make_shared<IngestCommand>();
  state->declare(command);
  command.examples({"freshet ingest wiki corpus.jsonl",
                    "freshet ingest simple simplewiki-latest-pages-articles-multistream.xml.bz2 --serve 8080",
                    "freshet ingest simple newer-dump/ --prune",
                    "freshet ingest tickets export.json --id-field key --text-field fields.summary --text-field "
                    "fields.description"});
  command.run([state] { state->run(); });
}

}  // namespace freshet::cli
