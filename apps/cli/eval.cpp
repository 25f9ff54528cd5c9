#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <memory>

#include "apps/cli/commands.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/questions/names.hpp"
#include "freshet/errors.hpp"
#include "pipelines/evaluation/suite.hpp"
#include "pipelines/export/vector_reader.hpp"

namespace freshet::cli {
namespace {

using evaluation::Score;

struct EvalArguments {
  std::string source;
  std::vector<std::string> files;
  std::optional<std::string> space;
  std::optional<std::string> method;
  std::optional<std::string> task;
  bool hide_sentence = false;
  bool answers = false;
  bool json = false;
};

struct Outcome {
  std::string file;
  std::string task;
  std::string space;
  Score score;
};

/// `candidate` is a Subject or Answers.
template <class Candidate>
std::vector<Outcome> score_all(evaluation::Suite& suite, const EvalArguments& arguments, const Candidate& candidate,
                               const std::string& space) {
  std::vector<Outcome> outcomes;
  for (const std::string& path : arguments.files) {
    const evaluation::TestFile& file = suite.file(outcomes.size());
    outcomes.push_back({path, evaluation::task_of(file.kind), space, suite.score(file, candidate)});
  }
  return outcomes;
}

std::vector<Outcome> evaluate(const EvalArguments& arguments) {
  evaluation::Suite suite(arguments.files, arguments.task);
  if (std::filesystem::is_directory(arguments.source) && !arguments.answers) {
    evaluation::StoreChoices choices{.hide_sentence = arguments.hide_sentence};
    if (arguments.space) choices.space = questions::named<WordSpace>(*arguments.space);
    if (arguments.method) choices.method = questions::named<SubstitutionMethod>(*arguments.method);
    const auto subject = evaluation::store_subject(Snapshot::open(arguments.source), choices);
    return score_all(suite, arguments, *subject, std::string(questions::name_of(choices.space)));
  }
  if (std::filesystem::exists(arguments.source) && (arguments.space || arguments.method || arguments.hide_sentence)) {
    throw UsageError("--space, --method and --hide-sentence are for a store, and " + arguments.source + " is a file");
  }
  if (arguments.answers) {
    return score_all(suite, arguments, evaluation::read_answers(tables::read_table(arguments.source)), "answers");
  }
  return score_all(suite, arguments, *evaluation::file_subject(vectors::read_vectors(arguments.source).vectors),
                   "file");
}

/// As with a set in another language, or one whose columns are not what they seemed.
void warn_of_low_coverage(const Outcome& outcome) {
  if (2 * outcome.score.covered >= outcome.score.total) return;
  warn(fmt::format("{}: only {} of {} items are covered, so the score says little", outcome.file, outcome.score.covered,
                   outcome.score.total));
}

void print_json(const Outcome& outcome) {
  const Score& score = outcome.score;
  nlohmann::ordered_json line = {{"file", outcome.file}, {"task", outcome.task},     {"space", outcome.space},
                                 {"score", score.score}, {"covered", score.covered}, {"total", score.total}};
  for (const Score::Detail& detail : score.details) {
    std::visit([&](auto value) { line[detail.first] = value; }, detail.second);
  }
  std::cout << line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

std::string details_text(const Score& score) {
  std::vector<std::string> details;
  for (const auto& [name, value] : score.details) {
    const double* real = std::get_if<double>(&value);
    details.push_back(real ? fmt::format("{} {:.2f}", name, *real) : fmt::format("{} {}", name, std::get<1>(value)));
  }
  return fmt::to_string(fmt::join(details, ", "));
}

void print_table(const std::vector<Outcome>& outcomes) {
  Table table("lllrrr");
  table.add({"file", "task", "space", "score", "covered", "total"});
  for (const auto& [file, task, space, score] : outcomes) {
    table.add({file, task, space, fmt::format("{:.2f}", score.score), std::to_string(score.covered),
               std::to_string(score.total), details_text(score)});
  }
  std::cout << table.text();
}

}  // namespace

void declare_eval(Command& program) {
  auto arguments = std::make_shared<EvalArguments>();
  Command command = program.subcommand("eval", "Score a store or a file of vectors on standard test sets.");
  command.option("STORE", &arguments->source, "A store, or a GloVe, word2vec or fastText file.").required();
  command
      .option("FILE", &arguments->files,
              "Test sets of word similarity, synonym choice, analogies, sentiment, document similarity or lexical "
              "substitution, told apart by content.")
      .required();
  command.option("--space", &arguments->space, "The store's word vectors to score; retrofit by default.")
      .one_of(questions::names_of<WordSpace>());
  command.option("--method", &arguments->method, "How the store finds substitutes; ranked by default.")
      .one_of(questions::names_of<SubstitutionMethod>());
  command.flag("--hide-sentence", &arguments->hide_sentence, "Show substitution the word without its sentence.");
  command.option("--task", &arguments->task, "The task of the files, where their content leaves it open.")
      .one_of(evaluation::forcible_tasks());
  command.flag("--answers", &arguments->answers, "In place of a store, take a file of another system's substitutes.");
  command.flag("--json", &arguments->json, "Print a line of JSON for each file.");
  command.examples({"freshet eval wiki SimLex-999.txt combined.csv --space dense",
                    "freshet eval glove.6B.100d.txt questions-words.txt",
                    "freshet eval --answers guesses.oot lexsub_test.gold"});
  command.run([arguments] {
    const std::vector<Outcome> outcomes = evaluate(*arguments);
    std::ranges::for_each(outcomes, warn_of_low_coverage);
    if (!arguments->json) return print_table(outcomes);
    for (const Outcome& outcome : outcomes) print_json(outcome);
  });
}

}  // namespace freshet::cli
