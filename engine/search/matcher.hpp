#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/search/parse.hpp"
#include "operators/forms.hpp"

namespace freshet {

/// Finds a query in stored texts, one after another. The state and the query must outlive it.
class Matcher {
 public:
  Matcher(const State& state, const ParsedQuery& query);

  /// Of each term.
  std::span<const float> weights() const { return weights_; }

  /// A text's forms, which last until the next call.
  std::span<const FormId> read(TextPlace text);

  /// In order of place.
  std::vector<Hit> hits(std::span<const FormId> text) const;

  /// Where the phrase first stands.
  std::optional<Passage> find(const QuotedPhrase& phrase, std::span<const FormId> text) const;

  /// Whether the article has each of the phrases, in its text or its title.
  bool has_all(std::span<const QuotedPhrase> phrases, TextPlace text);

 private:
  std::optional<Passage> phrase_at(const QuotedPhrase& phrase, std::span<const FormId> text, std::uint32_t begin) const;
  bool title_has(const QuotedPhrase& phrase, TextPlace text) const;

  const State& state_;
  const FormTable& table_;
  Lemmatizer lemmatizer_;
  TermFinder finder_;
  std::vector<float> weights_;
  FormDecoder decoder_;
};

/// The article that a text belongs to.
inline ArticleId article_at(const State& state, TextPlace text) {
  return state.texts.segments()[text.segment].segment->row(text.row).article;
}

}  // namespace freshet
