#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/evaluate.hpp"

namespace freshet::evaluation {

/// A word to replace.
struct Target {
  std::string lemma;
  PartOfSpeech pos = PartOfSpeech::kNoun;
  MarkedText sentence;  ///< Empty if the test set came without its sentences.
};

/// What is being scored: a space of a store, or a file of vectors.
class Subject {
 public:
  explicit Subject(std::stop_token stop) : stop_(std::move(stop)) {}
  virtual ~Subject() = default;

  /// Of two words or texts. None if either has no known word.
  virtual std::optional<float> similarity(std::string_view a, std::string_view b) const = 0;
  /// Of two words, each in its sentence. None if either is unknown.
  virtual std::optional<float> similarity_in_context(const MarkedText& a, const MarkedText& b) const = 0;
  /// Empty if the word is unknown.
  virtual std::vector<float> word_vector(std::string_view word) const = 0;

  /// The most frequent words, with vectors of length 1.
  virtual KeyedVectors frequent_words(std::size_t count) const = 0;
  /// The row of frequent_words() that stands for a word, if it has a vector.
  virtual std::optional<std::string> headword(std::string_view word) const = 0;

  /// Lemmas, best first.
  virtual std::vector<std::string> substitutes(const Target& target, std::size_t count) const = 0;
  /// How well each candidate would replace the target; higher is better.
  virtual std::vector<float> fits(const Target& target, std::span<const std::string> candidates) const = 0;

  /// The questions above call it, and so do a task's long loops that ask none.
  void check_stop() const;

 private:
  std::stop_token stop_;
};

std::unique_ptr<Subject> store_subject(Snapshot snapshot, const EvaluationOptions& options);
/// The vectors must outlive it.
std::unique_ptr<Subject> file_subject(const KeyedVectors& vectors, std::stop_token stop = {});

/// 0 of nothing.
inline double percent(double part, std::size_t whole) {
  return whole == 0 ? 0 : 100 * part / static_cast<double>(whole);
}

}  // namespace freshet::evaluation
