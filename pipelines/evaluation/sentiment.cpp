#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "operators/algebra/kernels.hpp"
#include "operators/algebra/statistics.hpp"
#include "pipelines/evaluation/tasks.hpp"

namespace freshet::evaluation {
namespace {

using tables::Row;
using tables::Table;

/// The values of C that are tried, weakest fit first.
constexpr std::array kInversePenalties = {0.01, 0.1, 1.0, 10.0, 100.0};

enum class Label { kNegative, kPositive, kNeutral };

struct Sentence {
  Label label;
  std::vector<std::string> tokens;
};

std::optional<Label> binary_label(std::string_view field) {
  const std::optional<double> number = tables::parse_number(field);
  if (number == 0.0) return Label::kNegative;
  if (number == 1.0) return Label::kPositive;
  return std::nullopt;
}

/// "(3 (2 It) (4 works))", whose root is labelled from 0 to 4.
std::optional<Sentence> parse_tree(std::string_view text) {
  if (text.size() < 4 || text[0] != '(' || text[1] < '0' || text[1] > '4' || text[2] != ' ') return std::nullopt;
  Sentence sentence{text[1] < '2' ? Label::kNegative : text[1] > '2' ? Label::kPositive : Label::kNeutral};
  for (const std::string& piece : tables::split_words(text)) {
    if (!piece.starts_with('(')) sentence.tokens.push_back(piece.substr(0, piece.find(')')));
  }
  return sentence;
}

std::optional<Sentence> parse_sentence(const Row& row) {
  if (row.fields.size() == 2) {
    // The label comes first, or last as in GLUE.
    for (const std::size_t i : {0, 1}) {
      if (const auto label = binary_label(row.fields[i])) {
        return Sentence{*label, tables::split_words(row.fields[1 - i])};
      }
    }
  }
  std::vector<std::string> words = tables::split_words(row.text);
  const std::optional<Label> label = words.size() > 1 ? binary_label(words.front()) : std::nullopt;
  if (!label) return parse_tree(row.text);
  words.erase(words.begin());
  return Sentence{*label, std::move(words)};
}

/// Turns sentences into the means of their known words' vectors.
class Featurizer {
 public:
  explicit Featurizer(const Subject& subject) : subject_(subject) {}

  std::vector<Sentence> read(const Table& table) {
    std::vector<Sentence> sentences;
    for (const Row& row : table.rows) {
      std::optional<Sentence> sentence = parse_sentence(row);
      if (!sentence) table.fail(row, "expected a label, 0 or 1, and a sentence");
      if (sentence->label == Label::kNeutral) continue;
      std::erase_if(sentence->tokens, [&](const std::string& token) { return !learn(token); });
      sentences.push_back(std::move(*sentence));
    }
    return sentences;
  }

  /// Call once every split is read, since only a known word tells the length of a vector.
  Examples examples(std::span<const Sentence> sentences) const {
    Examples result{.dimensions = dimensions_, .features = std::vector<float>(sentences.size() * dimensions_)};
    for (const Sentence& sentence : sentences) {
      const auto mean = std::span(result.features).subspan(result.labels.size() * dimensions_, dimensions_);
      for (const std::string& token : sentence.tokens) {
        add_scaled(vectors_.at(token), 1.0F / static_cast<float>(sentence.tokens.size()), mean);
      }
      result.labels.push_back(sentence.label == Label::kPositive);
    }
    return result;
  }

 private:
  bool learn(const std::string& token) {
    const auto [entry, is_new] = vectors_.try_emplace(token);
    if (is_new) entry->second = subject_.word_vector(token);
    dimensions_ = std::max(dimensions_, entry->second.size());
    return !entry->second.empty();
  }

  const Subject& subject_;
  std::unordered_map<std::string, std::vector<float>> vectors_;
  std::size_t dimensions_ = 0;
};

}  // namespace

bool is_labelled_sentence(const Row& row) { return parse_sentence(row).has_value(); }

TestScore score_sentiment(const Subject& subject, const Table& train, const Table& dev, const Table& test) {
  Featurizer featurizer(subject);
  const std::array splits = {featurizer.read(train), featurizer.read(dev), featurizer.read(test)};
  const Examples train_examples = featurizer.examples(splits[0]);
  const Examples dev_examples = featurizer.examples(splits[1]);
  const Examples test_examples = featurizer.examples(splits[2]);

  TestScore result{.total = splits[2].size()};
  for (const Sentence& sentence : splits[2]) result.covered += !sentence.tokens.empty();
  double best = -1;
  for (const double c : kInversePenalties) {
    subject.check_stop();
    const LogisticRegression classifier(train_examples, c);
    const double accuracy = classifier.accuracy(dev_examples);
    if (accuracy <= best) continue;
    best = accuracy;
    result.score = 100 * classifier.accuracy(test_examples);
    result.details = {{"dev_score", 100 * best}, {"c", c}};
  }
  return result;
}

}  // namespace freshet::evaluation
