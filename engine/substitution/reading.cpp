#include "engine/substitution/reading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/query/words.hpp"
#include "operators/substitution/part_of_speech.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tokenize.hpp"

namespace freshet::substitution {
namespace {

/// Content words that count on each side. The next would weigh a tenth of the nearest.
constexpr std::size_t kContextWords = 10;
/// Of the text on each side, and of the target: far more than those words take, and a bound on a question's cost.
constexpr std::size_t kContextBytes = 2000;

bool starts_character(std::string_view text, std::size_t at) { return at == text.size() || !U8_IS_TRAIL(text[at]); }

void validate(const MarkedText& marked) {
  const auto& [text, start, end] = marked;
  if (!is_utf8(text)) throw UsageError("the sentence is not UTF-8");
  if (start >= end || end > text.size() || !starts_character(text, start) || !starts_character(text, end)) {
    throw UsageError(
        fmt::format("bytes {} to {} are not a word of the text, which has {} bytes in UTF-8", start, end, text.size()));
  }
  if (end - start > kContextBytes) throw UsageError("mark one word or a short phrase");
}

/// The marked word with at most kContextBytes on each side.
MarkedText excerpt(const MarkedText& marked) {
  std::size_t first = marked.start - std::min(marked.start, kContextBytes);
  std::size_t last = std::min(marked.end + kContextBytes, marked.text.size());
  while (!starts_character(marked.text, first)) ++first;
  while (!starts_character(marked.text, last)) --last;
  return {marked.text.substr(first, last - first), marked.start - first, marked.end - first};
}

/// Walks away from the target's token `from`, by a `step` of 1 or -1, to the end of the sentence.
Side read_side(std::string_view text, std::span<const Token> tokens, std::ptrdiff_t from, std::ptrdiff_t step) {
  std::vector<std::string> words;
  for (std::ptrdiff_t at = from + step; at >= 0 && at < std::ssize(tokens); at += step) {
    const Token& left = tokens[std::min(at, at - step)];
    const Token& right = tokens[std::max(at, at - step)];
    if (right.after_break) break;
    const std::size_t gap = left.start + left.length;
    if (text.substr(gap, right.start - gap).find_first_of(",;:()") != std::string_view::npos) words.emplace_back();
    words.push_back(to_nfc(tokens[at].in(text)));
  }
  return Side(std::move(words));
}

}  // namespace

Sentence read_sentence(const MarkedText& marked) {
  validate(marked);
  const MarkedText near = excerpt(marked);
  const std::string_view text = near.text;
  Tokenizer tokenizer;
  const std::span<const Token> tokens = tokenizer.split(text);
  const auto first =
      std::ranges::find_if(tokens, [&](const Token& token) { return token.start + token.length > near.start; });
  const auto end = std::ranges::find_if(tokens, [&](const Token& token) { return token.start >= near.end; });
  if (first >= end) throw UsageError("the marked part of the sentence has no word");
  const std::size_t target_start = std::max<std::size_t>(first->start, near.start);
  const std::size_t target_end = std::min<std::size_t>((end - 1)->start + (end - 1)->length, near.end);
  return {read_side(text, tokens, first - tokens.begin(), -1),
          to_nfc(text.substr(target_start, target_end - target_start)),
          read_side(text, tokens, end - 1 - tokens.begin(), 1)};
}

std::optional<WordId> find_lemma(const State& state, const Lemmatizer& lemmatizer, std::string_view word) {
  const auto words = state.catalogue.words();
  // The store's "us" is "US".
  if (!lemmatizer.stems() && !lemmatizer.morphology().entry(word).has(Morphology::Entry::kFunctionWord)) {
    if (const auto id = words.find(word)) return id;
  }
  const std::string lemma = lemmatizer.lemma(word);
  return lemma.empty() ? std::nullopt : words.find(lemma);
}

std::optional<std::string> offered_lemma(const State& state, const Lemmatizer& lemmatizer, WordId word,
                                         std::optional<PartOfSpeech> pos) {
  if (!lemmatizer.stems()) return lemma_as(lemmatizer, state.catalogue.words().text(word), pos);
  if (state.catalogue.word(word).count == 0) return std::nullopt;
  return lemma_as(lemmatizer, to_lower(display_word(state, word)), pos);
}

std::vector<ContextWord> context_words(const State& state, const Sentence& sentence, WordSpace space) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  std::vector<ContextWord> words;
  for (const Side* side : {&sentence.before, &sentence.after}) {
    std::size_t distance = 0;
    for (const std::string& written : side->written()) {
      const std::string lemma = lemmatizer.lemma(written);
      if (lemma.empty()) continue;
      const auto word = state.catalogue.words().find(lemma);
      // To Pucci et al. a content word is one of their space.
      if (space == WordSpace::kLlr && !(word && state.views.table(ViewTable::kLlr).find(raw(*word)))) continue;
      if (++distance > kContextWords) break;
      if (word) words.push_back({*word, 1 / (4 * static_cast<float>(distance))});
    }
  }
  return words;
}

}  // namespace freshet::substitution
