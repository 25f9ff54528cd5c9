#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <iostream>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/cli/writer_options.hpp"
#include "apps/questions/json.hpp"
#include "engine/flow/engine.hpp"
#include "engine/store/state.hpp"
#include "pipelines/lexicons/compile.hpp"

namespace freshet::cli {
namespace {

// Beyond these a lexicon does nothing, or leaves nothing of the corpus.
constexpr double kLeastWeight = 0.001;
constexpr double kGreatestWeight = 100;

struct LexiconCall {
  std::string store;
  std::string source;
  std::string name;
  double weight = 1;
  bool json = false;
  WriterOptions writer;
};

void print_lexicons(const Snapshot& snapshot, bool json) {
  auto rows = questions::Json::array();
  Table table("lrrr");
  table.add({"lexicon", "weight", "words", "edges"});
  for (const AttachedLexicon& lexicon : State::of(snapshot).lexicons) {
    const Lexicon graph = lexicon.graph();
    rows.push_back(
        {{"name", lexicon.name}, {"weight", lexicon.weight}, {"words", graph.size()}, {"edges", graph.edge_count()}});
    table.add({lexicon.name, fmt::format("{}", lexicon.weight), std::to_string(graph.size()),
               std::to_string(graph.edge_count())});
  }
  std::cout << (json ? questions::to_line({{"epoch", snapshot.epoch()}, {"lexicons", rows}}) : table.text());
}

bool has_lexicon(const State& state, const std::string& name) {
  return std::ranges::count(state.lexicons, name, &AttachedLexicon::name) > 0;
}

/// The lexicon that was asked for by its name, by its source, or by its name less the extension.
std::string attached_name(const State& state, const std::string& asked) {
  for (const std::string& name : {asked, lexicons::name_of_source(asked)}) {
    if (has_lexicon(state, name)) return name;
  }
  std::vector<std::string> names;
  for (const AttachedLexicon& lexicon : state.lexicons) names.push_back(lexicon.name);
  const auto extends = [&](const std::string& name) { return name.starts_with(asked + '.'); };
  if (std::ranges::count_if(names, extends) == 1) return *std::ranges::find_if(names, extends);
  throw NotFound(fmt::format("the store has no lexicon '{}'", asked), names);
}

void add(const LexiconCall& call) {
  if (!(call.weight >= kLeastWeight && call.weight <= kGreatestWeight)) {
    throw UsageError(fmt::format("--weight must be from {} to {}", kLeastWeight, kGreatestWeight));
  }
  const Snapshot before = Snapshot::open(call.store);
  Engine engine(call.store, call.writer.options());
  auto [lexicon, phrases, first_phrase] = lexicons::compile_lexicon(call.source, State::of(before).lemmatizer());
  if (phrases > 0) warn(fmt::format("left out {} entries that are not one word, such as '{}'", phrases, first_phrase));
  if (!call.name.empty()) lexicon.name = call.name;
  if (has_lexicon(State::of(before), lexicon.name)) warn(fmt::format("replacing the lexicon '{}'", lexicon.name));
  print_lexicons(engine.add_lexicon(std::move(lexicon), static_cast<float>(call.weight)), call.json);
}

void remove(const LexiconCall& call) {
  const std::string name = attached_name(State::of(Snapshot::open(call.store)), call.source);
  print_lexicons(Engine(call.store, call.writer.options()).remove_lexicon(name), call.json);
}

void list(const LexiconCall& call) { print_lexicons(Snapshot::open(call.store), call.json); }

/// Declares what the three have in common.
std::shared_ptr<LexiconCall> declare(Command& command, void (*action)(const LexiconCall&)) {
  auto call = std::make_shared<LexiconCall>();
  command.option("STORE", &call->store, "The store's folder.").required();
  command.flag("--json", &call->json, "Print the store's lexicons as JSON.");
  command.run([call, action] { action(*call); });
  return call;
}

void declare_attach(Command command) {
  const auto call = declare(command, add);
  command
      .option("SOURCE", &call->source,
              "A list with a word and its synonyms on each line, PPDB, FrameNet, a folder of WordNet's database, "
              "or `wordnet` for the built-in one.")
      .required();
  command.option("--weight", &call->weight, "How hard it pulls on a word; 1 by default.").value_name("W");
  command.option("--name", &call->name, "What to call it; the file's name by default.").value_name("NAME");
  call->writer.declare_resources(command);
  command.examples({"freshet lexicon add wiki synonyms.txt", "freshet lexicon add wiki ppdb-xl.txt.gz --weight 0.5"});
}

void declare_detach(Command command) {
  const auto call = declare(command, remove);
  command.option("SOURCE", &call->source, "The lexicon's name, or the file that it was added from.").required();
  call->writer.declare_resources(command);
  command.examples({"freshet lexicon remove wiki wordnet"});
}

void declare_list(Command command) {
  declare(command, list);
  command.examples({"freshet lexicon list wiki"});
}

}  // namespace

void declare_lexicon(Command& program) {
  Command lexicon = program.subcommand("lexicon", "Choose the lexicons that word vectors are retrofitted to.");
  lexicon.examples({"freshet lexicon add wiki synonyms.txt", "freshet lexicon list wiki"});
  declare_attach(lexicon.subcommand("add", "Attach a lexicon, in place of any of the same name."));
  declare_detach(lexicon.subcommand("remove", "Detach a lexicon."));
  declare_list(lexicon.subcommand("list", "Show the attached lexicons."));
}

}  // namespace freshet::cli
