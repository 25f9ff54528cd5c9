#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/cli/word_list.hpp"
#include "apps/questions/names.hpp"
#include "pipelines/export/synonyms.hpp"
#include "pipelines/export/texts.hpp"
#include "pipelines/export/vector_writer.hpp"
#include "pipelines/export/vectors.hpp"

namespace freshet::cli {
namespace {

struct ExportArguments {
  std::string store;
  std::string what;
  std::string output;
  std::optional<std::string> format;
  std::optional<std::string> space;
  std::optional<std::uint64_t> after;
  std::optional<std::string> block;
  std::optional<double> min_score;
  std::optional<std::uint64_t> nearest;
  bool forms = false;
  bool titles = false;
  bool json = false;
};

/// Refuses an option that would be ignored.
void check_options(const ExportArguments& arguments) {
  const auto only_for = [&](bool given, std::string_view option, std::vector<std::string_view> kinds) {
    if (!given || std::ranges::count(kinds, arguments.what) > 0) return;
    throw UsageError(fmt::format("{} is for {}, not {}", option, fmt::join(kinds, " and "), arguments.what));
  };
  only_for(arguments.after.has_value(), "--after", {"words", "articles"});
  only_for(arguments.space.has_value(), "--space", {"words", "articles", "synonyms"});
  only_for(arguments.block.has_value(), "--block", {"words", "synonyms"});
  only_for(arguments.forms, "--forms", {"words"});
  only_for(arguments.titles, "--titles", {"articles"});
  only_for(arguments.min_score.has_value(), "--min-score", {"synonyms"});
  only_for(arguments.nearest.has_value(), "-n", {"synonyms"});
  only_for(arguments.format == "solr", "--format solr", {"synonyms"});
  only_for(arguments.format && arguments.format != "solr" && arguments.format != "text",
           "--format " + arguments.format.value_or(""), {"words", "articles"});
  if (arguments.json && arguments.output == "-") throw UsageError("--json and -o - both need standard output");
}

WordSpace word_space(const ExportArguments& arguments) {
  const auto space = questions::named<WordSpace>(arguments.space.value_or("retrofit"));
  if ((arguments.after || arguments.what == "synonyms") && space != WordSpace::kRetrofit &&
      space != WordSpace::kDense) {
    throw UsageError("--after and synonyms need stored vectors: the space retrofit or dense");
  }
  return space;
}

std::vector<std::string> blocked_words(const ExportArguments& arguments) {
  return arguments.block ? read_word_list(*arguments.block) : std::vector<std::string>();
}

/// None if all rows are needed.
std::optional<Epoch> changes_since(const Info& info, std::optional<std::uint64_t> after) {
  if (!after) return std::nullopt;
  if (*after > info.epoch) {
    throw UsageError(fmt::format("--after {} is past the store's epoch, {}", *after, info.epoch));
  }
  if (*after >= info.basis) return Epoch{*after};
  warn(fmt::format("the basis changed in epoch {}, so all rows are written; --keep-basis prevents that", info.basis));
  return std::nullopt;
}

exports::RowCounts export_vectors(const State& state, const ExportArguments& arguments, std::optional<Epoch> after) {
  const exports::VectorExport to{
      arguments.output, vectors::choose_format(arguments.format, arguments.output, vectors::Format::kText), after};
  if (arguments.what == "words") {
    return exports::write_words(state, to, word_space(arguments), arguments.forms, blocked_words(arguments));
  }
  const auto space = questions::named<ArticleSpace>(arguments.space.value_or("graph"));
  if (space == ArticleSpace::kTfidf) {
    throw UsageError("tfidf is sparse; export the space graph or dense, or the tokens");
  }
  return exports::write_articles(state, to, space, arguments.titles);
}

exports::SynonymOptions synonym_options(const ExportArguments& arguments) {
  exports::SynonymOptions options{.space = word_space(arguments), .blocked = blocked_words(arguments)};
  options.min_score = arguments.min_score.value_or(options.min_score);
  options.nearest = arguments.nearest.value_or(options.nearest);
  if (!(options.min_score >= -1 && options.min_score <= 1)) throw UsageError("--min-score is a cosine, from -1 to 1");
  if (options.nearest == 0 || options.nearest > exports::kMaxNearest) {
    throw UsageError(fmt::format("-n is from 1 to {}", exports::kMaxNearest));
  }
  return options;
}

std::size_t write_lines(const State& state, const ExportArguments& arguments, vectors::OutputFile& file) {
  if (arguments.what == "tokens") return exports::write_tokens(state, file);
  if (arguments.what == "graph") return exports::write_graph(state, file);
  return exports::write_synonyms(state, file, synonym_options(arguments));
}

exports::RowCounts export_text(const State& state, const ExportArguments& arguments) {
  vectors::OutputFile file(arguments.output);
  const std::size_t lines = write_lines(state, arguments, file);
  file.commit();
  return {.rows = lines};
}

void export_store(const ExportArguments& arguments) {
  check_options(arguments);
  const Snapshot snapshot = Snapshot::open(arguments.store);
  const Info info = snapshot.info();
  const std::optional<Epoch> after = changes_since(info, arguments.after);
  const bool is_vectors = arguments.what == "words" || arguments.what == "articles";
  const auto [rows, removed] =
      is_vectors ? export_vectors(State::of(snapshot), arguments, after) : export_text(State::of(snapshot), arguments);
  if (arguments.json) {
    std::cout << fmt::format(R"({{"epoch":{},"basis":{},"rows":{},"removed":{},"full":{}}})", info.epoch, info.basis,
                             rows, removed, !after)
              << '\n';
  } else {
    warn(fmt::format("wrote {} rows{} as of epoch {}", rows,
                     after ? fmt::format(", {} of them removals,", removed) : "", info.epoch));
  }
}

}  // namespace

void declare_export(Command& program) {
  auto arguments = std::make_shared<ExportArguments>();
  std::vector<std::string> formats = vectors::format_names();
  formats.emplace_back("solr");
  Command command = program.subcommand("export", "Write a store's vectors, links, synonyms or tokens to a file.");
  command.option("STORE", &arguments->store, "The store's folder.").required();
  command.option("WHAT", &arguments->what, "What to write.")
      .one_of({"words", "articles", "graph", "synonyms", "tokens"})
      .required();
  command.option("-o,--output", &arguments->output, "Where to write, or - for standard output.")
      .value_name("FILE")
      .required();
  command
      .option("--format", &arguments->format,
              "Of vectors: word2vec's text, or binary for a .bin file and npy for a .npy file. Of synonyms: solr.")
      .one_of(formats);
  command.option("--space", &arguments->space, "The vectors; retrofit for words and graph for articles by default.")
      .value_name("NAME");
  const Argument after =
      command.option("--after", &arguments->after, "Only the rows changed since then, with zeros for those removed.")
          .value_name("EPOCH");
  command.flag("--forms", &arguments->forms, "Give each inflected form of a word a row too.");
  command.flag("--titles", &arguments->titles, "Label articles by title, and not by id.").excludes(after);
  command.option("--block", &arguments->block, "Leave out the words of this file.").value_name("FILE");
  command.option("--min-score", &arguments->min_score, "The least cosine of two synonyms; 0.7 by default.");
  command.option("-n", &arguments->nearest, "Synonyms are among this many neighbours of each other; 5 by default.");
  command.flag("--json", &arguments->json, "Print the epoch and the counts of rows as JSON.");
  command.examples({"freshet export wiki words -o words.bin --forms",
                    "freshet export wiki articles -o changes.npy --after 41 --json",
                    "freshet export wiki synonyms -o synonyms.txt --min-score 0.8 --block brands.txt"});
  command.run([arguments] { export_store(*arguments); });
}

}  // namespace freshet::cli
