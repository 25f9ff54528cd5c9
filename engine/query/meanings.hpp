#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/query/word_model.hpp"
#include "engine/store/listed.hpp"
#include "operators/retrofit_words.hpp"

namespace freshet {

/// The vector of whatever a user writes: a word, a name, a phrase or a text. Only `dense` and `retrofit` tell these
/// apart; in the other spaces all are sums of words. Safe to use from any thread.
class Meanings {
 public:
  /// Of the query, `space`, `guess` and `tags` apply. The state must outlive it. Throws UsageError if the space cannot
  /// do what the query asks.
  Meanings(const State& state, const WordQuery& query);

  const WordModel& model() const { return *model_; }
  bool knows_phrases() const { return space_ == WordSpace::kRetrofit || space_ == WordSpace::kDense; }

  /// None if nothing of it has a vector. Throws NotFound if the tagged articles do not have it.
  std::optional<std::vector<float>> find(std::string_view written) const;
  /// As find(), but throws NotFound, with suggestions. A text of rare words has a vector of zeros.
  std::vector<float> require(std::string_view written) const;
  /// The cosine of two vectors that require() gives, unless the space has a better way.
  float similarity(std::string_view a, std::string_view b) const;

  /// What find() gives for its text, as of when it was listed.
  std::vector<float> of_listed(const Listed& listed) const;

  Coverage coverage(std::string_view text) const;

 private:
  struct Use;

  std::optional<std::vector<float>> of_token(std::string_view written) const;
  std::optional<std::vector<float>> of_text(std::string_view written) const;
  std::vector<float> of_phrase(const Phrase& phrase, std::string_view written, std::vector<float> sum) const;
  std::optional<std::vector<float>> guess(std::string_view written) const;
  std::vector<float> in_field(const Phrase& phrase, std::string_view written, std::vector<float> elsewhere) const;

  Use use_of(const Phrase& phrase, const std::function<bool(ArticleId)>& within = {}) const;
  std::vector<float> sum_of_words(std::string_view text) const;
  void draw_on_article(std::optional<ArticleId> article, float weight, std::span<float> vector) const;
  void draw_on_lexicons(std::string_view written, const Phrase& phrase, std::span<float> vector) const;
  void retrofit_use(WordId word, CorpusUse usage, std::span<float> vector) const;

  const State& state_;
  WordSpace space_;
  bool guess_;
  std::vector<std::string> tags_;
  std::unique_ptr<WordModel> model_;
};

}  // namespace freshet
