#include <unicode/uchar.h>

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "operators/algebra/kernels.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/evaluation/subject.hpp"

namespace freshet::evaluation {
namespace {

using vectors::WordVectors;

/// The runs of letters.
std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < text.size();) {
    if (const char32_t c = next_code_point(text, at); u_isalpha(static_cast<UChar32>(c))) {
      append_code_point(words.back(), c);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

/// Small letters, with perhaps hyphens between them.
bool is_plain_word(std::string_view word) {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; };
  return std::ranges::all_of(word, is_plain) && !word.starts_with('-') && !word.ends_with('-') &&
         word.find("--") == word.npos;
}

/// Words are compared in lower case, as is the custom. A substitute is a neighbour of the lemma, whatever the sentence.
class FileSubject final : public Subject {
 public:
  explicit FileSubject(WordVectors vectors) : vectors_(std::move(vectors)) {
    for (std::size_t row = 0; row < vectors_.words.size(); ++row) {
      const std::string& word = vectors_.words[row];
      const auto entry = rows_.try_emplace(fold_case(word), row).first;
      if (word == entry->first && vectors_.words[entry->second] != word) entry->second = row;
    }
  }

  std::optional<float> similarity(std::string_view a, std::string_view b) const override {
    const std::vector<float> first = text_vector(a);
    const std::vector<float> second = text_vector(b);
    if (first.empty() || second.empty()) return std::nullopt;
    return vectors::cosine(first, second);
  }

  std::vector<float> word_vector(std::string_view word) const override {
    const auto found = rows_.find(fold_case(word));
    if (found == rows_.end()) return {};
    const std::span<const float> row = vectors_.row(found->second);
    return {row.begin(), row.end()};
  }

  WordVectors frequent_words(std::size_t count) const override {
    WordVectors frequent{.dimensions = vectors_.dimensions};
    std::unordered_set<std::string> seen;
    for (std::size_t row = 0; row < std::min(count, vectors_.words.size()); ++row) {
      const auto [word, is_new] = seen.insert(fold_case(vectors_.words[row]));
      if (!is_new) continue;
      frequent.words.push_back(*word);
      frequent.values.insert(frequent.values.end(), vectors_.row(row).begin(), vectors_.row(row).end());
    }
    frequent.normalize_rows();
    return frequent;
  }

  std::optional<std::string> headword(std::string_view word) const override { return fold_case(word); }

  std::vector<std::string> substitutes(const Target& target, std::size_t count) const override {
    const auto found = rows_.find(fold_case(target.lemma));
    if (found == rows_.end()) return {};
    const auto [entry, is_new] = substitutes_.try_emplace({found->second, count});
    if (is_new) {
      const auto admits = [&](const std::string& word) { return word != found->first && is_plain_word(word); };
      for (ScoredWord& near : vectors::nearest(vectors_, vectors_.row(found->second), count, admits)) {
        entry->second.push_back(std::move(near.word));
      }
    }
    return entry->second;
  }

  std::vector<float> fits(const Target& target, std::span<const std::string> candidates) const override {
    std::vector<float> cosines;
    for (const std::string& candidate : candidates) {
      cosines.push_back(similarity(target.lemma, candidate).value_or(std::numeric_limits<float>::lowest()));
    }
    return cosines;
  }

 private:
  /// A word's own, or the sum of those of a text's words. Empty if none is known.
  std::vector<float> text_vector(std::string_view text) const {
    std::vector<float> sum = word_vector(text);
    if (!sum.empty() || text.find(' ') == text.npos) return sum;
    for (const std::string& word : words_of(fold_case(text))) {
      const std::vector<float> term = word_vector(word);
      if (term.empty()) continue;
      sum.resize(term.size());
      add_scaled(term, 1, sum);
    }
    return sum;
  }

  WordVectors vectors_;
  /// By the word in lower case: the row that is spelt so, or else the first in any case.
  std::unordered_map<std::string, std::size_t> rows_;
  /// By row and count, since a lemma comes in ten sentences.
  mutable std::map<std::pair<std::size_t, std::size_t>, std::vector<std::string>> substitutes_;
};

}  // namespace

std::unique_ptr<Subject> file_subject(WordVectors vectors) { return std::make_unique<FileSubject>(std::move(vectors)); }

}  // namespace freshet::evaluation
