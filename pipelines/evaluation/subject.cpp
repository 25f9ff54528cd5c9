#include "pipelines/evaluation/subject.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "engine/similarity/text_encoder.hpp"
#include "engine/substitution/substitute.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/primitives/hash.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/export/keyed_vectors.hpp"
#include "pipelines/export/labels.hpp"

namespace freshet::evaluation {
namespace {

/// Sentiment and analogies hold tens of thousands of vectors in memory, and a concept space has a dimension for each
/// article.
constexpr std::size_t kMaxDimensions = 16'384;

std::string_view marked_word(const MarkedText& marked) {
  return std::string_view(marked.text).substr(marked.start, marked.end - marked.start);
}

class StoreSubject final : public Subject {
 public:
  StoreSubject(Snapshot snapshot, EvaluationOptions options)
      : Subject(options.stop),
        snapshot_(std::move(snapshot)),
        reader_(snapshot_),
        options_(std::move(options)),
        encoder_(reader_, {.space = options_.space, .guess = options_.guess}) {}

  std::optional<float> similarity(std::string_view a, std::string_view b) const override {
    if (is_stored(options_.space)) {
      const auto first = encoder_.encode(a);
      const auto second = encoder_.encode(b);
      return first && second ? std::optional(cosine_of(*first, *second)) : std::nullopt;
    }
    const std::vector<Term> first = known_terms(a);
    const std::vector<Term> second = known_terms(b);
    if (first.empty() || second.empty()) return std::nullopt;
    return encoded(first)->cosine_to(*encoded(second));
  }

  std::optional<float> similarity_in_context(const MarkedText& a, const MarkedText& b) const override try {
    if (options_.hide_sentence) return similarity(marked_word(a), marked_word(b));
    return cosine_of(snapshot_.context_vector(a, options_.space, options_.method),
                     snapshot_.context_vector(b, options_.space, options_.method));
  } catch (const NotFound&) {
    return std::nullopt;
  }

  std::vector<float> word_vector(std::string_view word) const override {
    const std::vector<Term> terms = known_terms(word);
    if (terms.empty() && options_.guess) return encoder_.find(word).value_or(std::vector<float>());
    return terms.empty() ? std::vector<float>() : vector_of(terms);
  }

  KeyedVectors frequent_words(std::size_t count) const override {
    KeyedVectors frequent;
    for (const WordId word : exports::vocabulary(reader_)) {
      if (frequent.words.size() == count) break;
      check_stop();
      const std::vector<float> vector = vector_of({{word, 1}});
      frequent.dimensions = vector.size();
      frequent.words.emplace_back(reader_.vocabulary.lemma(word));
      frequent.values.insert(frequent.values.end(), vector.begin(), vector.end());
    }
    vectors::normalize_rows(frequent);
    return frequent;
  }

  std::optional<std::string> headword(std::string_view word) const override {
    const std::optional<WordId> found = reader_.vocabulary.find(word);
    return found ? std::optional(std::string(reader_.vocabulary.lemma(*found))) : std::nullopt;
  }

  std::vector<std::string> substitutes(const Target& target, std::size_t count) const override {
    std::vector<std::string> lemmas;
    try {
      for (Substitute& each : snapshot_.substitute(sentence_of(target), query_of(target, count))) {
        lemmas.push_back(std::move(each.lemma));
      }
    } catch (const NotFound&) {
      // The item goes unanswered, which `covered` shows.
    }
    return lemmas;
  }

  std::vector<float> fits(const Target& target, std::span<const std::string> candidates) const override {
    try {
      return score_substitutes(snapshot_, sentence_of(target), query_of(target, candidates.size()), candidates);
    } catch (const NotFound&) {
      return std::vector<float>(candidates.size());
    }
  }

 private:
  /// A test set asks for each text many times, and in a space that is not stored its vector is costly.
  std::shared_ptr<const EncodedText> encoded(std::span<const Term> terms) const {
    return texts_.get(budget_, hash64(std::as_bytes(terms)), [&] { return encoder_.model().encode(terms); });
  }

  /// The terms of a word or a text that have a vector.
  std::vector<Term> known_terms(std::string_view text) const {
    std::vector<Term> terms = reader_.vocabulary.terms(text);
    std::erase_if(terms, [&](Term term) { return !reader_.vocabulary.has_vector(term.word); });
    return terms;
  }

  std::vector<float> vector_of(const std::vector<Term>& terms) const {
    std::vector<float> vector = encoder_.model().vector(terms);
    if (vector.size() > kMaxDimensions) {
      throw UsageError(fmt::format("this task takes up to {} dimensions, and the space has {}; try `space` nesa",
                                   kMaxDimensions, vector.size()));
    }
    return vector;
  }

  MarkedText sentence_of(const Target& target) const {
    if (options_.hide_sentence) return {target.lemma, 0, target.lemma.size()};
    if (target.sentence.text.empty()) {
      throw UsageError("a gold file has no sentences: give the task's XML file as well, or `hide_sentence`");
    }
    return target.sentence;
  }

  SubstituteQuery query_of(const Target& target, std::size_t count) const {
    return {.count = count, .method = options_.method, .pos = target.pos, .lemma = target.lemma};
  }

  Snapshot snapshot_;
  Reader reader_;
  EvaluationOptions options_;
  TextEncoder encoder_;
  SharedCacheBudget budget_ = std::make_shared<CacheBudget>();
  Cache<EncodedText> texts_;
};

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
  FileSubject(const KeyedVectors& vectors, std::stop_token stop) : Subject(std::move(stop)), vectors_(vectors) {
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
    return cosine_of(first, second);
  }

  std::optional<float> similarity_in_context(const MarkedText& a, const MarkedText& b) const override {
    return similarity(marked_word(a), marked_word(b));
  }

  std::vector<float> word_vector(std::string_view word) const override {
    check_stop();
    const auto found = rows_.find(fold_case(word));
    if (found == rows_.end()) return {};
    const std::span<const float> row = vectors_.row(found->second);
    return {row.begin(), row.end()};
  }

  KeyedVectors frequent_words(std::size_t count) const override {
    KeyedVectors frequent{.dimensions = vectors_.dimensions};
    std::unordered_set<std::string> seen;
    for (std::size_t row = 0; row < std::min(count, vectors_.words.size()); ++row) {
      const auto [word, is_new] = seen.insert(fold_case(vectors_.words[row]));
      if (!is_new) continue;
      frequent.words.push_back(*word);
      frequent.values.insert(frequent.values.end(), vectors_.row(row).begin(), vectors_.row(row).end());
    }
    vectors::normalize_rows(frequent);
    return frequent;
  }

  std::optional<std::string> headword(std::string_view word) const override { return fold_case(word); }

  std::vector<std::string> substitutes(const Target& target, std::size_t count) const override {
    check_stop();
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

  const KeyedVectors& vectors_;
  /// By the word in lower case: the row that is spelt so, or else the first in any case.
  std::unordered_map<std::string, std::size_t> rows_;
  /// By row and count, since a lemma comes in ten sentences.
  mutable std::map<std::pair<std::size_t, std::size_t>, std::vector<std::string>> substitutes_;
};

}  // namespace

void Subject::check_stop() const { throw_if_stopped(stop_); }

std::unique_ptr<Subject> store_subject(Snapshot snapshot, const EvaluationOptions& options) {
  return std::make_unique<StoreSubject>(std::move(snapshot), options);
}

std::unique_ptr<Subject> file_subject(const KeyedVectors& vectors, std::stop_token stop) {
  return std::make_unique<FileSubject>(vectors, std::move(stop));
}

}  // namespace freshet::evaluation
