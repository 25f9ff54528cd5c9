#include <fmt/core.h>

#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/replies.hpp"
#include "apps/cli/terminal.hpp"
#include "engine/flow/engine.hpp"
#include "engine/query/articles.hpp"
#include "pipelines/export/edge_list.hpp"

namespace freshet::cli {
namespace {

using Kind = ArticleName::Kind;

struct LinksArguments {
  std::string store;
  std::string file;
  std::optional<std::string> by;
  bool json = false;
};

std::optional<links::Found> find_in(const State& state, const ArticleName& name) {
  const std::optional<ArticleId> id = find_record(state, name);
  if (!id) return std::nullopt;
  const Record record = state.catalogue.record(*id).value();
  if (record.is_article()) return links::Found{.article = *id, .titled = record.title != kNo<TitleId>};
  const std::optional<ArticleId> article = find_article(state, name);
  return article ? std::optional(links::Found{.article = *article, .through_redirect = true}) : std::nullopt;
}

void import_links(const LinksArguments& arguments) {
  // An engine would make a store where there is none.
  Snapshot::open(arguments.store);
  LineReader lines(arguments.file);
  Engine engine(arguments.store, {});
  const Snapshot before = engine.snapshot();
  const auto find = [&](const ArticleName& name) { return find_in(State::of(before), name); };
  const auto by = arguments.by ? std::optional(arguments.by == "id" ? Kind::kId : Kind::kTitle) : std::nullopt;

  links::EdgeList list = links::read_edge_list(lines, find, by);
  const std::string done = fmt::format("Matched {} of {} edges by {}", list.edges.size(), list.listed,
                                       list.matched_by == Kind::kId ? "id" : "title");
  if (list.edges.empty()) {
    warn(lines.name() + ": no edge joins two stored articles; is it of this wiki, or is --by needed?");
  }
  engine.import_links(std::move(list.edges));
  print_outcome(done, engine.finish().info(), arguments.json);
}

}  // namespace

void declare_links(Command& program) {
  auto arguments = std::make_shared<LinksArguments>();
  Command command = program.subcommand("links", "Add links between a store's articles from a list of edges.");
  command.option("STORE", &arguments->store, "The store's folder.").required();
  command
      .option("EDGE_LIST", &arguments->file,
              "A WikiLinkGraphs file, or lines of an article and those that it links to; compressed or not.")
      .value_name("FILE")
      .required();
  command.option("--by", &arguments->by, "What names an article; by default, whichever fits the store.")
      .one_of({"id", "title"});
  command.flag("--json", &arguments->json, "Print the store's info as JSON.");
  command.examples({"freshet links wiki enwiki.wikilink_graph.2018-03-01.csv.gz",
                    "freshet export other graph -o - | freshet links wiki -"});
  command.run([arguments] { import_links(*arguments); });
}

}  // namespace freshet::cli
