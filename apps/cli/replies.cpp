#include "apps/cli/replies.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/parallel_for.h>

#include <iostream>

#include "apps/cli/terminal.hpp"
#include "apps/questions/answers.hpp"

namespace freshet::cli {
namespace {

using questions::Arguments;
using questions::Json;
using questions::Question;

/// Rows that are answered side by side before any is printed.
constexpr std::size_t kRowsAtOnce = 256;
constexpr std::size_t kMostWarnings = 10;

std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.3f}", value.get<float>());
  if (!value.is_array()) return value.dump();
  std::string list;
  for (const Json& item : value) list += (list.empty() ? "" : ", ") + text_of(item);
  return list;
}

std::string name_of(const Json& result) {
  if (result.contains("word")) return text_of(result["word"]);
  const std::string title = text_of(result["title"]);
  return title.empty() ? text_of(result["id"]) : title;
}

std::string results_text(const Json& results, std::string_view indent = {}) {
  Table table("lr");
  for (const Json& result : results) {
    table.add({name_of(result), text_of(result["score"]), text_of(result.value("words", Json::array()))});
  }
  return table.text(indent);
}

std::string answer_text(const Json& answer) {
  if (answer.contains("results")) return results_text(answer["results"]);
  if (answer.contains("score")) return text_of(answer["score"]) + '\n';
  if (answer.contains("vector")) {
    std::string numbers;
    for (const Json& number : answer["vector"]) numbers += (numbers.empty() ? "" : " ") + number.dump();
    return numbers + '\n';
  }
  Table table;
  for (const auto& [name, value] : answer.items()) table.add({name, text_of(value)});
  return table.text();
}

/// The row's labels, and then its results below them or its score beside them.
std::string row_text(const Question& question, const Json& row) {
  std::string labels;
  for (const std::string& label : question.labels) {
    if (row.contains(label)) labels += printable(text_of(row[label])) + '\t';
  }
  if (!row.contains("results")) return labels + text_of(row[question.payload]) + '\n';
  if (!labels.empty()) labels.pop_back();
  return labels + '\n' + results_text(row["results"], "  ");
}

std::string cause_of(const Json& unanswered) {
  return with_suggestions(text_of(unanswered["error"]), unanswered.value("suggestions", std::vector<std::string>()));
}

Arguments with_defaults(Arguments arguments, const Arguments& defaults) {
  arguments.add_defaults(defaults);
  return arguments;
}

/// Unknown words are no fault of the call, but a batch in which nothing could even be asked is.
void throw_shared_cause(const Question& question, const Snapshot& snapshot, const BatchRow& row,
                        const Arguments& defaults) {
  if (!row.fault.empty()) throw InputError(fmt::format("{}: {}", row.place, row.fault));
  try {
    ask(question, snapshot, with_defaults(row.arguments, defaults));
  } catch (const NotFound&) {
    return;
  }
}

}  // namespace

void print_answer(const Question& question, const Snapshot& snapshot, const Arguments& arguments, bool json) {
  const Json answer = ask(question, snapshot, arguments);
  std::cout << (json ? questions::to_line(answer) : answer_text(answer));
}

void print_batch(const Question& question, const Snapshot& snapshot, std::span<const BatchRow> rows,
                 const Arguments& defaults, bool json) {
  std::size_t unanswered = 0;
  for (std::size_t first = 0; first < rows.size() && std::cout; first += kRowsAtOnce) {
    const auto part = rows.subspan(first, std::min(kRowsAtOnce, rows.size() - first));
    std::vector<Json> answers(part.size());
    tbb::parallel_for(std::size_t{0}, part.size(), [&](std::size_t i) {
      const Arguments arguments = with_defaults(part[i].arguments, defaults);
      answers[i] = part[i].fault.empty() ? ask_in_batch(question, snapshot, arguments)
                                         : questions::unanswered(question, snapshot, arguments, Error(part[i].fault));
    });
    for (std::size_t i = 0; i < part.size(); ++i) {
      std::cout << (json ? questions::to_line(answers[i]) : row_text(question, answers[i]));
      if (answers[i].contains("error") && ++unanswered <= kMostWarnings) {
        warn(fmt::format("{}: {}", part[i].place, cause_of(answers[i])));
      }
    }
  }
  if (unanswered == 0) return;
  warn(fmt::format("{} of {} rows have no answer", unanswered, rows.size()));
  if (unanswered == rows.size()) throw_shared_cause(question, snapshot, rows.back(), defaults);
}

void print_words(std::span<const ScoredWord> words, bool json) {
  const Json answer{{"epoch", nullptr}, {"results", questions::results_json(words)}};
  std::cout << (json ? questions::to_line(answer) : answer_text(answer));
}

void print_outcome(std::string_view done, const Info& info, bool json) {
  std::cout << (json ? questions::to_line(questions::info_json(info))
                     : fmt::format("{}: {} articles, {} words and {} links at epoch {}\n", done, info.articles,
                                   info.words, info.links, info.epoch));
}

}  // namespace freshet::cli
