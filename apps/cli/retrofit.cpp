#include "pipelines/export/retrofit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/terminal.hpp"
#include "freshet/errors.hpp"
#include "pipelines/export/vector_reader.hpp"
#include "pipelines/export/vector_writer.hpp"

namespace freshet::cli {
namespace {

/// A hundred times as many as it takes to converge with the usual weights.
constexpr std::uint64_t kMaxSweeps = 1000;

struct RetrofitArguments {
  std::string vectors;
  std::vector<std::string> lexicons;
  std::string output;
  std::optional<std::string> format;
  vectors::RetrofitOptions options;
};

void check(const vectors::RetrofitOptions& options) {
  const double total = options.alpha + options.beta;
  if (options.alpha < 0 || options.beta < 0 || !std::isfinite(total) || total == 0) {
    throw UsageError("--alpha and --beta are weights: neither is below 0, and one is above");
  }
  if (options.sweeps > kMaxSweeps) throw UsageError(fmt::format("--sweeps is at most {}", kMaxSweeps));
}

void retrofit_file(const RetrofitArguments& arguments) {
  check(arguments.options);
  if (std::ranges::count(arguments.lexicons, "-") + (arguments.vectors == "-") > 1) {
    throw UsageError("only one of the inputs can be -");
  }
  std::future lists = std::async(std::launch::async, vectors::read_lists, arguments.lexicons);
  vectors::VectorFile input = vectors::read_vectors(arguments.vectors);
  vectors::WordVectors& table = input.vectors;
  const std::size_t rows = table.words.size();
  const vectors::Neighbours neighbours = vectors::find_neighbours(lists.get(), table.words);
  vectors::retrofit(table, neighbours, arguments.options);

  const vectors::Format format = vectors::choose_format(arguments.format, arguments.output, input.format);
  vectors::write_vectors(arguments.output, format, rows, table.dimensions, [&](std::size_t row) {
    return vectors::LabelledVector{table.words[row], {table.row(row).begin(), table.row(row).end()}};
  });

  std::size_t edges = 0;
  for (const auto& list : neighbours) edges += list.size();
  const auto moved = std::ranges::count_if(neighbours, [](const auto& list) { return !list.empty(); });
  warn(fmt::format("moved {} of {} words along {} edges", moved, rows, edges));
}

}  // namespace

void declare_retrofit(Command& program) {
  auto arguments = std::make_shared<RetrofitArguments>();
  Command command = program.subcommand("retrofit", "Draw a file's word vectors toward their neighbours in lexicons.");
  command.option("VECTORS", &arguments->vectors, "A GloVe, word2vec or fastText file, compressed or not.")
      .value_name("FILE")
      .required();
  command.option("LEXICON", &arguments->lexicons, "Lines of a word and its neighbours, PPDB, FrameNet, or \"wordnet\".")
      .value_name("FILE")
      .required();
  command.option("-o,--output", &arguments->output, "Where to write, or - for standard output.")
      .value_name("FILE")
      .required();
  command.option("--format", &arguments->format, "By default that of the output's extension, or else of the input.")
      .one_of(vectors::format_names());
  command.option("--alpha", &arguments->options.alpha, "The weight of a word's own vector; 1 by default.");
  command.option("--beta", &arguments->options.beta, "The weight of the mean of its neighbours; 1 by default.");
  command.option("--sweeps", &arguments->options.sweeps, "How often each word is updated; 10 by default.");
  command.examples({"freshet retrofit glove.6B.100d.txt ppdb-xl.txt.gz -o retrofitted.txt",
                    "freshet retrofit GoogleNews-vectors-negative300.bin.gz wordnet --beta 2 -o retrofitted.bin"});
  command.run([arguments] { retrofit_file(*arguments); });
}

}  // namespace freshet::cli
