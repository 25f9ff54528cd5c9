

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/tasks.hpp"

namespace freshet::evaluation {
namespace {

using tables::Content;
using tables::Row;
using tables::Table;

constexpr const char* kNotUtf8 = "the line is not UTF-8; save the file in that encoding";

/// The kinds of file that can look alike, so that `task` may have to name one.
constexpr std::array kForcibleKinds = {Kind::kWordPairs, Kind::kChoices, Kind::kAnalogies, Kind::kLabelledSentences};
/// More words than this on a line are prose, and no question.
constexpr std::size_t kMaxQuestionWords = 8;

bool most_rows(const Table& table, bool (*holds)(const Row&)) {
  return 2 * static_cast<std::size_t>(std::ranges::count_if(table.rows, holds)) > table.rows.size();
}

/// The kinds that a mark in the text gives away.
std::optional<Kind> kind_by_marks(const Table& table) {
  const auto starts_with = [](char mark) { return [=](const Row& row) { return trim(row.text)[0] == mark; }; };
  if (starts_with('<')(table.rows.front())) return Kind::kSubstitutionSentences;
  if (starts_with('{')(table.rows.front())) {
    bool has_pair = false;
    for_each_object({.name = table.name, .rows = {table.rows.front()}},
                    [&](const input::JsonValue& first) { has_pair = first["a"] || first["b"]; });
    return has_pair ? Kind::kContextPairs : Kind::kSubstitutionItems;
  }
  if (most_rows(table, [](const Row& row) { return row.text.find(" :: ") != std::string::npos; })) {
    return Kind::kSubstitutionGold;
  }
  const auto has_four_fields = [](const Row& row) { return row.fields.size() == 4; };
  if (std::ranges::any_of(table.rows, starts_with(':')) && std::ranges::any_of(table.rows, has_four_fields)) {
    return Kind::kAnalogies;
  }
  return std::nullopt;
}

Kind kind_by_columns(const Table& table) {
  const std::vector<Content> contents = tables::column_contents(table);
  const auto numbers = std::ranges::count(contents, Content::kNumbers);
  const auto texts = std::ranges::count(contents, Content::kText);
  if (texts == 0 && numbers >= 3) return Kind::kDocumentRatings;
  if (most_rows(table, is_labelled_sentence)) return Kind::kLabelledSentences;
  if (texts >= 2 && numbers >= 1 && (table.separator != ' ' || std::size_t(texts) <= kMaxQuestionWords)) {
    return Kind::kWordPairs;
  }
  if (most_rows(table, [](const Row& row) { return tables::split_words(row.text).size() > kMaxQuestionWords; }) &&
      table.separator != '|' && table.separator != '\t') {
    return Kind::kDocuments;
  }
  if (numbers == 0 && texts > 4) return Kind::kChoices;
  if (numbers == 0 && texts == 4) {
    throw InputError(table.name + ": rows of four words could be either task; give `task` analogy or `task` choice");
  }
  throw InputError(table.name + ": this is no test set that freshet knows, such as rows of two words and a rating");
}

/// Lee's documents and SemEval's XML are distributed with a few stray bytes, which lie outside any word.
void check_encoding(TestFile& file) {
  for (Row& row : file.table.rows) {
    if (is_utf8(row.text)) continue;
    if (file.kind != Kind::kDocuments && file.kind != Kind::kSubstitutionSentences) {
      file.table.fail(row, kNotUtf8);
    }
    std::string mended;
    for (std::size_t at = 0; at < row.text.size();) append_code_point(mended, next_code_point(row.text, at));
    row.text = std::move(mended);
  }
}

void require_rows(const Table& table) {
  if (table.rows.empty()) throw InputError(table.name + ": there is nothing to test in it");
}

}  // namespace

TestFile read_test_file(LineReader& lines, std::string_view task) {
  const auto forced = std::ranges::find(kForcibleKinds, task, task_of);
  if (!task.empty() && forced == kForcibleKinds.end()) {
    throw UsageError("the task is one of similarity, choice, analogy and sentiment");
  }
  TestFile file{.table = tables::read_table(lines, tables::Encoding::kUnchecked)};
  require_rows(file.table);
  std::optional<Kind> kind = kind_by_marks(file.table);
  if (!kind) file.names = tables::take_heading(file.table);
  require_rows(file.table);
  if (!task.empty()) kind = *forced;
  file.kind = kind ? *kind : kind_by_columns(file.table);
  check_encoding(file);
  return file;
}

void for_each_row(const Table& lines, const std::function<void(const Row&)>& read) {
  for (const Row& row : lines.rows) {
    try {
      read(row);
    } catch (const InputError& error) {
      lines.fail(row, error.what());
    }
  }
}

void for_each_object(const Table& json_lines, const std::function<void(const input::JsonValue&)>& read) {
  simdjson::dom::parser parser;
  for_each_row(json_lines, [&](const Row& row) {
    if (!is_utf8(row.text)) throw InputError(kNotUtf8);
    simdjson::dom::element object;
    if (parser.parse(row.text).get(object) != simdjson::SUCCESS) throw InputError("the line is not JSON");
    read({object, "line"});
  });
}

input::JsonValue required(const input::JsonValue& object, std::string_view field) {
  if (!object[field]) throw InputError(fmt::format("\"{}\" is missing", field));
  return object[field];
}

std::string_view task_of(Kind kind) {
  constexpr std::array kTasks = {"similarity", "context", "choice", "analogy", "sentiment", "documents", "documents"};
  const auto place = static_cast<std::size_t>(kind);  // The kinds of substitution come last.
  return place < kTasks.size() ? kTasks[place] : "substitution";
}

}  // namespace freshet::evaluation
