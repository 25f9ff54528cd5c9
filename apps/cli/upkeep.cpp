// The commands that look after a store.

#include <filesystem>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/replies.hpp"
#include "apps/cli/writer_options.hpp"
#include "engine/flow/engine.hpp"
#include "engine/indexing/check.hpp"
#include "engine/query/articles.hpp"

namespace freshet::cli {
namespace {

/// What all of these commands are told.
struct Call {
  void declare(Command& command, const char* name = "STORE", const char* help = "The store's folder.") {
    command.option(name, &store, help).required();
    command.flag("--json", &json, "Print the store's info as JSON.");
  }

  /// An Engine alone would make a new store of a mistyped name.
  Engine open_for_writing() const {
    const Options options = writer.options();
    Snapshot::open(store);
    return {store, options};
  }

  std::string store;
  bool json = false;
  WriterOptions writer;
};

struct RemoveCall : Call {
  void run() const;

  std::vector<std::string> ids;
  std::vector<std::string> titles;
  std::vector<std::string> words;
};

void RemoveCall::run() const {
  std::vector<ArticleName> articles;
  for (const std::string& id : ids) articles.push_back(ArticleName::id(id));
  for (const std::string& title : titles) articles.push_back(ArticleName::title(title));
  if (articles.empty() && words.empty()) throw UsageError("say what to remove, with --id, --title or --word");

  Engine engine = open_for_writing();
  // These are two changes, and an unknown name must stop both.
  const Snapshot before = engine.snapshot();
  for (const ArticleName& name : articles) require_record(State::of(before), name);
  if (!words.empty()) engine.remove_words(words);
  if (!articles.empty()) engine.remove(articles);
  print_outcome("removed; left", engine.finish().info(), json);
}

struct MergeCall : Call {
  void run() const {
    const std::vector<std::filesystem::path> folders(inputs.begin(), inputs.end());
    print_outcome("merged", merge_stores(store, folders, writer.options(), !rough).info(), json);
  }

  std::vector<std::string> inputs;
  bool rough = false;
};

void declare_remove(Command command) {
  const auto call = std::make_shared<RemoveCall>();
  call->declare(command);
  command.option("--id", &call->ids, "An article's id. Repeats.").value_name("ID");
  command.option("--title", &call->titles, "The title of an article or a redirect. Repeats.").value_name("TITLE");
  command.option("--word", &call->words, "A word to take out of all counts, and to keep out. Repeats.")
      .value_name("WORD");
  call->writer.declare_resources(command);
  command.examples({"freshet remove wiki --title Otter --id 12", "freshet remove wiki --word kludge"});
  command.run([call] { call->run(); });
}

void declare_settle(Command command) {
  const auto call = std::make_shared<Call>();
  call->declare(command);
  call->writer.declare_resources(command);
  command.examples({"freshet settle wiki"});
  command.run([call] { print_outcome("settled", call->open_for_writing().settle().info(), call->json); });
}

void declare_check(Command command) {
  const auto call = std::make_shared<Call>();
  call->declare(command);
  command.examples({"freshet check wiki"});
  command.run([call] {
    const Snapshot snapshot = Snapshot::open(call->store);
    check_store(snapshot);
    print_outcome("ok", snapshot.info(), call->json);
  });
}

void declare_merge(Command command) {
  const auto call = std::make_shared<MergeCall>();
  call->declare(command, "OUT", "The folder of the new store.");
  command.option("STORE", &call->inputs, "Stores with the same settings. On a tie the later one wins.").required();
  command.flag("--no-settle", &call->rough, "Leave rough views, for a store that will be merged again.");
  call->writer.declare_resources(command);
  command.examples({"freshet merge wiki shard-0 shard-1", "freshet merge backup wiki"});
  command.run([call] { call->run(); });
}

}  // namespace

void declare_upkeep(Command& program) {
  declare_remove(program.subcommand("remove", "Retract articles, or a word with all that it added to other words."));
  declare_settle(program.subcommand("settle", "Recompute every view from the counts."));
  declare_check(program.subcommand("check", "Verify the checksums, and recount from the stored articles."));
  declare_merge(program.subcommand("merge", "Make one store of several, or a compact backup of one."));
}

}  // namespace freshet::cli
