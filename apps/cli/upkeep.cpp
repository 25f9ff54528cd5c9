// The commands that look after a store.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <memory>

#include "apps/cli/options.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/questions/json.hpp"
#include "apps/questions/names.hpp"
#include "freshet/writer.hpp"

namespace freshet::cli {
namespace {

/// What all of these commands are told.
struct Call {
  explicit Call(Command& command, const char* name = "STORE", const char* help = "The store's folder.") {
    command.option(name, &store, help).required();
    command.option("--json", &json, "Print the outcome as JSON.");
  }

  Writer open() const {
    Options options = writer.options();
    options.create_if_missing = false;
    return Writer(store, options);
  }

  std::string store;
  bool json = false;
  WriterOptions writer;
};

void print_lexicons(const Snapshot& snapshot, bool json) {
  auto rows = questions::Json::array();
  TextTable table("lrrr");
  table.add({"lexicon", "weight", "words", "edges"});
  for (const auto& [name, weight, words, edges] : snapshot.lexicons()) {
    rows.push_back({{"name", name}, {"weight", weight}, {"words", words}, {"edges", edges}});
    table.add({name, fmt::format("{}", weight), std::to_string(words), std::to_string(edges)});
  }
  std::cout << (json ? questions::to_line({{"epoch", snapshot.epoch()}, {"lexicons", rows}}) : table.text());
}

struct LexiconCall : Call {
  using Call::Call;

  std::string source;
  LexiconOptions options{.on_warning = warn};
};

void declare_attach(Command command) {
  const auto call = std::make_shared<LexiconCall>(command);
  command
      .option("SOURCE", &call->source,
              "A list with a word and its synonyms on each line, PPDB, FrameNet, a folder of WordNet's database, "
              "or `wordnet` for the built-in one.")
      .required();
  command.option("--weight", &call->options.weight, "How hard it pulls on a word; 1 by default.").value_name("W");
  command.option("--name", &call->options.name, "What to call it; the file's name by default.").value_name("NAME");
  call->writer.declare_resources(command);
  command.examples({"freshet lexicon add wiki synonyms.txt", "freshet lexicon add wiki ppdb-xl.txt.gz --weight 0.5"});
  command.run([call] {
    Writer writer = call->open();
    writer.add_lexicon(call->source, call->options);
    print_lexicons(writer.snapshot(), call->json);
  });
}

void declare_detach(Command command) {
  const auto call = std::make_shared<LexiconCall>(command);
  command.option("SOURCE", &call->source, "The lexicon's name, or the file that it was added from.").required();
  call->writer.declare_resources(command);
  command.examples({"freshet lexicon remove wiki wordnet"});
  command.run([call] {
    Writer writer = call->open();
    writer.remove_lexicon(call->source);
    print_lexicons(writer.snapshot(), call->json);
  });
}

void declare_list(Command command) {
  command.examples({"freshet lexicon list wiki"});
  command.run([call = std::make_shared<Call>(command)] { print_lexicons(Snapshot::open(call->store), call->json); });
}

void declare_lexicon(Command lexicon) {
  lexicon.examples({"freshet lexicon add wiki synonyms.txt", "freshet lexicon list wiki"});
  declare_attach(lexicon.subcommand("add", "Attach a lexicon, in place of any of the same name."));
  declare_detach(lexicon.subcommand("remove", "Detach a lexicon."));
  declare_list(lexicon.subcommand("list", "Show the attached lexicons."));
}

struct LinksCall : Call {
  using Call::Call;

  void run() const {
    Writer opened = open();
    const LinkReport report =
        opened.add_links(file, by ? std::optional(questions::named<ArticleName::Kind>(*by)) : std::nullopt);
    if (report.matched == 0) warn(file + ": no edge joins two stored articles; is it of this wiki, or is --by needed?");
    print_outcome(fmt::format("Matched {} of {} edges by {}", report.matched, report.listed,
                              questions::name_of(report.matched_by)),
                  opened.finish().info(), json);
  }

  std::string file;
  std::optional<std::string> by;
};

void declare_links(Command command) {
  const auto call = std::make_shared<LinksCall>(command);
  command
      .option("EDGE_LIST", &call->file,
              "A WikiLinkGraphs file, or lines of an article and those that it links to; compressed or not.")
      .value_name("FILE")
      .required();
  command.option("--by", &call->by, "What names an article; by default, whichever fits the store.")
      .one_of({"id", "title"});
  command.examples({"freshet links wiki enwiki.wikilink_graph.2018-03-01.csv.gz",
                    "freshet export other graph -o - | freshet links wiki -"});
  command.run([call] { call->run(); });
}

struct RemoveCall : Call {
  using Call::Call;

  void run() const {
    std::vector<ArticleName> articles;
    for (const std::string& id : ids) articles.push_back(ArticleName::id(id));
    for (const std::string& title : titles) articles.push_back(ArticleName::title(title));
    if (articles.empty() && words.empty()) throw UsageError("say what to remove, with --id, --title or --word");
    Writer opened = open();
    opened.remove_all(articles, words);
    print_outcome("removed; left", opened.finish().info(), json);
  }

  std::vector<std::string> ids;
  std::vector<std::string> titles;
  std::vector<std::string> words;
};

struct MergeCall : Call {
  using Call::Call;

  void run() const {
    print_outcome("merged", merge(store, {inputs.begin(), inputs.end()}, writer.options(), !rough).info(), json);
  }

  std::vector<std::string> inputs;
  bool rough = false;
};

void declare_remove(Command command) {
  const auto call = std::make_shared<RemoveCall>(command);
  command.option("--id", &call->ids, "An article's id. Repeats.").value_name("ID");
  command.option("--title", &call->titles, "The title of an article or a redirect. Repeats.").value_name("TITLE");
  command.option("--word", &call->words, "A word to take out of all counts, and to keep out. Repeats.")
      .value_name("WORD");
  call->writer.declare_resources(command);
  command.examples({"freshet remove wiki --title Otter --id 12", "freshet remove wiki --word kludge"});
  command.run([call] { call->run(); });
}

void declare_settle(Command command) {
  const auto call = std::make_shared<Call>(command);
  call->writer.declare_resources(command);
  command.examples({"freshet settle wiki"});
  command.run([call] { print_outcome("settled", call->open().settle().info(), call->json); });
}

void declare_check(Command command) {
  const auto call = std::make_shared<Call>(command);
  command.examples({"freshet check wiki"});
  command.run([call] {
    const Snapshot snapshot = Snapshot::open(call->store);
    snapshot.check();
    print_outcome("ok", snapshot.info(), call->json);
  });
}

void declare_merge(Command command) {
  const auto call = std::make_shared<MergeCall>(command, "OUT", "The folder of the new store.");
  command.option("STORE", &call->inputs, "Stores with the same settings. On a tie the later one wins.").required();
  command.option("--no-settle", &call->rough, "Leave rough views, for a store that will be merged again.");
  call->writer.declare_resources(command);
  command.examples({"freshet merge wiki shard-0 shard-1", "freshet merge backup wiki"});
  command.run([call] { call->run(); });
}

}  // namespace

void declare_upkeep(Command& program) {
  declare_lexicon(program.subcommand("lexicon", "Choose the lexicons that word vectors are retrofitted to."));
  declare_links(program.subcommand("links", "Add links between a store's articles from a list of edges."));
  declare_remove(program.subcommand("remove", "Retract articles, or a word with all that it added to other words."));
  declare_settle(program.subcommand("settle", "Recompute every view, and erase removed texts from the files."));
  declare_check(program.subcommand("check", "Verify the checksums, and recount from the stored articles."));
  declare_merge(program.subcommand("merge", "Make one store of several, or a compact backup of one."));
}

}  // namespace freshet::cli
