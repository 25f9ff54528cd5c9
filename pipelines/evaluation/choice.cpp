#include <algorithm>
#include <optional>
#include <span>

#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/tasks.hpp"

namespace freshet::evaluation {
namespace {

/// It starts with "target" and "answer", or ends in names such as "Distractor 2" and "Distractor 3".
bool is_header(const tables::Row& row) {
  if (row.fields.size() < 3) return false;
  const auto ends_in = [&](std::string_view name) {
    return std::ranges::all_of(std::span(row.fields).last(2),
                               [&](const std::string& field) { return to_lower(field).starts_with(name); });
  };
  return (to_lower(row.fields[0]) == "target" && to_lower(row.fields[1]) == "answer") || ends_in("distractor") ||
         ends_in("option") || ends_in("choice");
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
