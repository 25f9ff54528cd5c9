#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "operators/algebra/kernels.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/tasks.hpp"
#include "pipelines/export/keyed_vectors.hpp"

namespace freshet::evaluation {
namespace {

/// The customary number of candidates.
constexpr std::size_t kVocabulary = 30'000;
/// Candidates whose cosines to every word of the questions are held at once; a row of them is 1 KiB.
constexpr std::size_t kBlock = 256;
/// Neighbouring questions are of one section, and share their words.
constexpr std::size_t kQuestionsPerTask = 2048;
constexpr float kExcluded = -std::numeric_limits<float>::infinity();

struct Analogy {
  std::array<std::uint32_t, 4> rows{};  ///< a is to b as c is to d.
  bool syntactic = false;
  float best_cosine = kExcluded;
  std::size_t best_row = 0;
};

struct Accuracy {
  std::size_t covered = 0;
  double right = 0;
};

/// None if a word is unknown, or if two of them are forms of one lemma.
std::optional<Analogy> find_rows(const Subject& subject, const vectors::RowIndex& index, const tables::Row& row) {
  Analogy question;
  std::set<std::string> spellings;
  for (std::size_t i = 0; i < question.rows.size(); ++i) {
    const std::optional<std::string> headword = subject.headword(row.fields[i]);
    const std::optional<std::uint32_t> found = headword ? index.find(*headword) : std::nullopt;
    if (!found) return std::nullopt;
    question.rows[i] = *found;
    spellings.insert(to_lower(row.fields[i]));
  }
  if (std::set(question.rows.begin(), question.rows.end()).size() < spellings.size()) return std::nullopt;
  return question;
}

/// The cosine to b - a + c is the sum of three cosines, and thousands of questions share a few hundred words. So each
/// word meets each candidate only once.
void answer(const Subject& subject, const KeyedVectors& vocabulary, std::span<Analogy> questions) {
  std::map<std::uint32_t, std::array<float, kBlock>> cosines;
  std::vector<std::array<const float*, 3>> terms;
  for (const Analogy& question : questions) {
    const auto [a, b, c, d] = question.rows;
    terms.push_back({cosines[a].data(), cosines[b].data(), cosines[c].data()});
  }
  for (std::size_t first = 0; first < vocabulary.words.size(); first += kBlock) {
    subject.check_stop();
    const std::size_t count = std::min(kBlock, vocabulary.words.size() - first);
    for (auto& [row, block] : cosines) {
      for (std::size_t i = 0; i < count; ++i) block[i] = dot(vocabulary.row(row), vocabulary.row(first + i));
    }
    for (std::size_t q = 0; q < questions.size(); ++q) {
      Analogy& question = questions[q];
      const auto [a, b, c] = terms[q];
      for (std::size_t i = 0; i < count; ++i) {
        const float cosine = b[i] - a[i] + c[i];
        if (cosine <= question.best_cosine || std::count(&question.rows[0], &question.rows[3], first + i) > 0) continue;
        question.best_cosine = cosine;
        question.best_row = first + i;
      }
    }
  }
}

}  // namespace

TestScore score_analogies(const Subject& subject, const tables::Table& table) {
  const KeyedVectors vocabulary = subject.frequent_words(kVocabulary);
  const vectors::RowIndex index(vocabulary.words);
  std::vector<Analogy> questions;
  std::size_t total = 0;
  bool syntactic = false;
  for (const tables::Row& row : table.rows) {
    if (const std::string_view text = trim(row.text); text.starts_with(':')) {
      syntactic = to_lower(trim(text.substr(1))).starts_with("gram");
      continue;
    }
    if (row.fields.size() != 4) table.fail(row, "expected four words, or a colon and the name of a section");
    ++total;
    if (std::optional<Analogy> question = find_rows(subject, index, row)) {
      question->syntactic = syntactic;
      questions.push_back(*question);
    }
  }
  tbb::parallel_for(std::size_t{0}, questions.size(), kQuestionsPerTask, [&](std::size_t first) {
    answer(subject, vocabulary,
           std::span(questions).subspan(first, std::min(kQuestionsPerTask, questions.size() - first)));
  });

  Accuracy semantic;
  Accuracy grammar;
  for (const Analogy& question : questions) {
    Accuracy& accuracy = question.syntactic ? grammar : semantic;
    ++accuracy.covered;
    accuracy.right += question.best_cosine > kExcluded && question.best_row == question.rows[3];
  }
  return {.score = percent(semantic.right + grammar.right, questions.size()),
          .covered = questions.size(),
          .total = total,
          .details = {{"syntactic", percent(grammar.right, grammar.covered)},
                      {"syntactic_covered", grammar.covered},
                      {"semantic", percent(semantic.right, semantic.covered)},
                      {"semantic_covered", semantic.covered}}};
}

}  // namespace freshet::evaluation
