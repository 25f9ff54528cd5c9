#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/io/delimited_text.hpp"
#include "freshet/errors.hpp"
#include "operators/algebra/statistics.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/substitution_items.hpp"
#include "pipelines/evaluation/tasks.hpp"

namespace freshet::evaluation {
namespace {

using tables::Content;
using tables::Row;
using tables::Table;

/// What headers call the rating, most telling first.
constexpr std::array<std::string_view, 8> kRatingNames = {"mean",  "average", "avg",    "simlex999",
                                                          "score", "rating",  "simila", "related"};

struct RatedPair {
  std::string_view a;
  std::string_view b;
  double rating = 0;
};

using Correlation = double (*)(std::span<const double>, std::span<const double>);

/// Cosines beside people's ratings.
class Comparison {
 public:
  void add(std::optional<float> cosine, double rating) {
    if (cosine) cosines_.push_back(*cosine);
    (cosine ? ratings_ : uncovered_ratings_).push_back(rating);
  }

  /// A pair with an unknown word counts with the median of the other cosines.
  TestScore score(Correlation correlation) const {
    std::vector<double> ratings = ratings_;
    ratings.insert(ratings.end(), uncovered_ratings_.begin(), uncovered_ratings_.end());
    std::vector<double> cosines = cosines_;
    cosines.resize(ratings.size(), median(cosines_));
    return {.score = 100 * correlation(cosines, ratings),
            .covered = cosines_.size(),
            .total = cosines.size(),
            .details = {{"covered_score", 100 * correlation(cosines_, ratings_)}}};
  }

 private:
  std::vector<double> cosines_;
  std::vector<double> ratings_;
  std::vector<double> uncovered_ratings_;
};

Comparison compare(const Subject& subject, std::span<const RatedPair> pairs) {
  Comparison comparison;
  for (const auto& [a, b, rating] : pairs) comparison.add(subject.similarity(a, b), rating);
  return comparison;
}

const std::string& field_at(const Table& table, const Row& row, std::size_t column) {
  if (column >= row.fields.size() || row.fields[column].empty()) {
    table.fail(row, fmt::format("column {} is empty", column + 1));
  }
  return row.fields[column];
}

double number_at(const Table& table, const Row& row, std::size_t column) {
  const std::string& field = field_at(table, row, column);
  const std::optional<double> number = tables::parse_number(field);
  if (!number) table.fail(row, fmt::format("\"{}\" in column {} is not a number", field, column + 1));
  return *number;
}

std::vector<std::size_t> columns_of(std::span<const Content> contents, Content wanted) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < contents.size(); ++column) {
    if (contents[column] == wanted) columns.push_back(column);
  }
  return columns;
}

std::size_t rating_column(const Table& table, std::span<const std::size_t> numeric,
                          std::span<const std::string> names) {
  if (numeric.size() == 1) return numeric.front();
  for (const std::string_view name : kRatingNames) {
    for (const std::size_t column : numeric) {
      if (column < names.size() && names[column].find(name) != std::string::npos) return column;
    }
  }
  // Beside row numbers or each rater's own marks, the mean is the first column with fractions.
  for (const std::size_t column : numeric) {
    const auto has_fraction = [&](const Row& row) { return std::fmod(number_at(table, row, column), 1) != 0; };
    if (std::ranges::any_of(table.rows, has_fraction)) return column;
  }
  throw InputError(table.name + ": several columns could be the rating; add a header that calls one \"score\"");
}

/// MEN's lemma form ends every word in -n, -v or -j.
void drop_tags(std::span<RatedPair> pairs) {
  const auto is_tagged = [](std::string_view word) {
    return word.ends_with("-n") || word.ends_with("-v") || word.ends_with("-j");
  };
  if (!std::ranges::all_of(pairs, [&](const RatedPair& pair) { return is_tagged(pair.a) && is_tagged(pair.b); })) {
    return;
  }
  for (RatedPair& pair : pairs) {
    pair.a.remove_suffix(2);
    pair.b.remove_suffix(2);
  }
}

std::vector<RatedPair> word_pairs(const Table& table, std::span<const std::string> names) {
  const std::vector<Content> contents = tables::column_contents(table);
  std::vector<std::size_t> words = columns_of(contents, Content::kText);
  const std::vector<std::size_t> numeric = columns_of(contents, Content::kNumbers);
  if (words.size() < 2 || numeric.empty()) throw InputError(table.name + ": expected rows of two words and a rating");
  if (names.size() != contents.size()) names = {};
  std::stable_partition(words.begin(), words.end(),
                        [&](std::size_t i) { return i < names.size() && names[i].starts_with("word"); });
  const std::size_t rating = rating_column(table, numeric, names);

  std::vector<RatedPair> pairs;
  for (const Row& row : table.rows) {
    pairs.push_back({field_at(table, row, words[0]), field_at(table, row, words[1]), number_at(table, row, rating)});
  }
  drop_tags(pairs);
  return pairs;
}

std::vector<RatedPair> pairs_from_matrix(const Table& matrix, std::span<const Row> documents) {
  std::vector<RatedPair> pairs;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    for (std::size_t j = i + 1; j < documents.size(); ++j) {
      // One of the triangles may be left at zero.
      const double rating = std::max(number_at(matrix, matrix.rows[i], j), number_at(matrix, matrix.rows[j], i));
      pairs.push_back({documents[i].text, documents[j].text, rating});
    }
  }
  return pairs;
}

std::vector<RatedPair> pairs_from_list(const Table& list, const Table& documents) {
  std::vector<bool> rated(documents.rows.size());
  const auto document_at = [&](const Row& row, std::size_t column) -> std::string_view {
    const double number = number_at(list, row, column);
    if (number < 0 || number >= static_cast<double>(rated.size()) || number != std::floor(number)) {
      list.fail(row, fmt::format("{} has no document {}: its lines count from 0", documents.name, number));
    }
    rated[static_cast<std::size_t>(number)] = true;
    return documents.rows[static_cast<std::size_t>(number)].text;
  };
  std::vector<RatedPair> pairs;
  for (const Row& row : list.rows) pairs.push_back({document_at(row, 0), document_at(row, 1), number_at(list, row, 2)});
  // A title above the documents would shift every number.
  if (!rated.back()) documents.fail(documents.rows.back(), "no pair has this last document: is there a line too many?");
  return pairs;
}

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

TestScore score_similarity(const Subject& subject, const Table& pairs, std::span<const std::string> names) {
  return compare(subject, word_pairs(pairs, names)).score(spearman);
}

TestScore score_contexts(const Subject& subject, const Table& lines) {
  Comparison comparison;
  for_each_object(lines, [&](const input::JsonValue& pair) {
    const MarkedText a = marked_text(required(pair, "a"));
    const MarkedText b = marked_text(required(pair, "b"));
    const double rating = required(pair, "score").number();
    try {
      comparison.add(subject.similarity_in_context(a, b), rating);
    } catch (const UsageError& error) {
      throw InputError(error.what());  // The file has marked no word.
    }
  });
  return comparison.score(spearman);
}

TestScore score_documents(const Subject& subject, const Table& ratings, const Table& documents) {
  const std::size_t columns = tables::column_contents(ratings).size();
  const bool is_matrix = columns > 3;
  if (is_matrix && (ratings.rows.size() != columns || documents.rows.size() != columns)) {
    throw InputError(fmt::format("{} is a {} x {} matrix, but {} has {} documents", ratings.name, ratings.rows.size(),
                                 columns, documents.name, documents.rows.size()));
  }
  const Comparison comparison =
      compare(subject, is_matrix ? pairs_from_matrix(ratings, documents.rows) : pairs_from_list(ratings, documents));
  TestScore result = comparison.score(pearson);
  result.details.emplace_back("spearman", comparison.score(spearman).score);
  return result;
}

TestScore score_choice(const Subject& subject, const tables::Table& questions) {
  TestScore result;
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
