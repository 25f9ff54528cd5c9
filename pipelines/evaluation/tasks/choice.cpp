#include <algorithm>
#include <optional>
#include <span>

#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/tasks/tasks.hpp"

namespace freshet::evaluation {
namespace {

bool is_header(const tables::Row& row) {
  return row.fields.size() > 1 && to_lower(row.fields[0]) == "target" && to_lower(row.fields[1]) == "answer";
}

}  // namespace

Score score_choice(const Subject& subject, const tables::Table& questions) {
  Score result;
  double right = 0;
  double covered_right = 0;
  for (const tables::Row& row : std::span(questions.rows).subspan(is_header(questions.rows.front()) ? 1 : 0)) {
    if (row.fields.size() < 3 || std::ranges::count(row.fields, "") > 0) {
      questions.fail(row, "expected a target, its answer and some distractors");
    }
    const std::optional<float> answer = subject.similarity(row.fields[0], row.fields[1]);
    bool wins = answer.has_value();
    bool known = answer.has_value();
    for (const std::string& distractor : std::span(row.fields).subspan(2)) {
      const std::optional<float> cosine = subject.similarity(row.fields[0], distractor);
      wins = wins && answer > cosine;
      known = known && cosine.has_value();
    }
    ++result.total;
    result.covered += known;
    right += wins;
    covered_right += wins && known;
  }
  result.score = percent(right, result.total);
  result.details = {{"covered_score", percent(covered_right, result.covered)}};
  return result;
}

}  // namespace freshet::evaluation
