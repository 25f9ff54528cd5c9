#include "engine/substitution/reading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operators/language/languages.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

using Piece = MarkedContext::Piece;

/// Content words that count on each side. The next would weigh a tenth of the nearest.
constexpr std::size_t kContextWords = 10;
/// The most bytes of the target, and of the text read on each side. It is far more than kContextWords take.
constexpr std::size_t kContextBytes = 2000;

/// Shares of a word's occurrences with a capital that make it a name: where its own capital is telling, and anywhere.
constexpr float kOftenCapital = 0.4F;
constexpr float kMostlyCapital = 0.85F;
/// Other content words, all with capitals, that make a sentence a heading.
constexpr std::size_t kHeadingWords = 3;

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

/// The bytes of the marked word, with at most kContextBytes on each side.
std::pair<std::size_t, std::size_t> excerpt(const MarkedText& marked) {
  std::size_t first = marked.start - std::min(marked.start, kContextBytes);
  std::size_t last = std::min(marked.end + kContextBytes, marked.text.size());
  while (!starts_character(marked.text, first)) ++first;
  while (!starts_character(marked.text, last)) --last;
  return {first, last};
}

/// Walks away from the target's token `from`, by a `step` of 1 or -1.
std::vector<Piece> read_pieces(std::string_view text, std::span<const Token> tokens, std::ptrdiff_t from,
                               std::ptrdiff_t step) {
  std::vector<Piece> pieces;
  for (std::ptrdiff_t at = from + step; at >= 0 && at < std::ssize(tokens); at += step) {
    const Token& left = tokens[std::min(at, at - step)];
    const Token& right = tokens[std::max(at, at - step)];
    const std::size_t left_end = left.start + left.length;
    std::string gap(text.substr(left_end, right.start - left_end));
    std::erase(gap, ' ');
    if (right.after_break || !is_blank(gap)) {
      pieces.push_back({right.after_break ? Piece::kSentenceEnd : Piece::kPunctuation, std::move(gap)});
    }
    pieces.push_back({Piece::kToken, to_nfc(tokens[at].in(text))});
  }
  return pieces;
}

Side side_of(std::span<const Piece> pieces) {
  std::vector<std::string> words;
  for (const auto& [kind, text] : pieces) {
    if (kind == Piece::kSentenceEnd) break;
    if (kind == Piece::kToken) words.push_back(text);
    if (kind == Piece::kPunctuation && text.find_first_of(",;:()") != std::string::npos) words.emplace_back();
  }
  return Side(std::move(words));
}

std::vector<ContextWord> content_words(const Reader& reader, const MarkedContext& context, WordSpace space,
                                       bool within_sentence) {
  std::vector<ContextWord> words;
  for (const auto* side : {&context.before, &context.after}) {
    std::size_t distance = 0;
    for (const auto& [kind, text] : *side) {
      if (kind == Piece::kSentenceEnd && within_sentence) break;
      if (kind != Piece::kToken) continue;
      const Lookup found = reader.vocabulary.look_up(text);
      if (found.kind == Lookup::kStopWord || (space == WordSpace::kLlr && !reader.vectors.llr_row(found.word)))
        continue;
      if (++distance > kContextWords) break;
      if (found.kind == Lookup::kWord) words.push_back({found.word, distance, side == &context.before});
    }
  }
  return words;
}

/// A capital says nothing where it opens a sentence or a quotation, in a heading, or in shouting.
bool capital_is_telling(const Lemmatizer& lemmatizer, const MarkedContext& context) {
  const std::string& target = context.sentence.target;
  if (context.before.empty() || target == to_upper(target)) return false;
  const auto& [kind, mark] = context.before.front();
  if (kind == Piece::kSentenceEnd || (kind == Piece::kPunctuation && !is_listed(mark, ", - ( / &"))) return false;
  std::size_t capitals = 0;
  for (const Side* side : {&context.sentence.before, &context.sentence.after}) {
    for (const std::string& word : side->written()) {
      if (word.empty() || lemmatizer.lemma(word).empty()) continue;
      if (!has_capital(word)) return true;
      ++capitals;
    }
  }
  return capitals < kHeadingWords;
}

}  // namespace

MarkedContext read_context(const MarkedText& marked) {
  validate(marked);
  const auto [offset, limit] = excerpt(marked);
  const std::string_view text = std::string_view(marked.text).substr(offset, limit - offset);
  const auto start_of = [offset = offset](const Token& token) { return offset + token.start; };
  const auto end_of = [&](const Token& token) { return start_of(token) + token.length; };
  const std::span<const Token> tokens = tokens_of(text);
  const auto first = std::ranges::upper_bound(tokens, marked.start, {}, end_of);
  const auto end = std::ranges::lower_bound(tokens, marked.end, {}, start_of);
  if (first >= end) throw UsageError("the marked part of the sentence has no word");
  MarkedContext context{.start = std::max(start_of(*first), marked.start),
                        .end = std::min(end_of(*(end - 1)), marked.end),
                        .before = read_pieces(text, tokens, first - tokens.begin(), -1),
                        .after = read_pieces(text, tokens, end - 1 - tokens.begin(), 1)};
  context.sentence = {side_of(context.before), to_nfc(marked.text.substr(context.start, context.end - context.start)),
                      side_of(context.after)};
  return context;
}

std::optional<WordId> find_lemma(const Vocabulary& vocabulary, std::string_view word) {
  const Lemmatizer& lemmatizer = vocabulary.lemmatizer();
  // The store's "us" is "US".
  if (!lemmatizer.stems() && !lemmatizer.morphology().entry(word).has(Morphology::Entry::kFunctionWord)) {
    if (const auto id = vocabulary.find_lemma(word)) return id;
  }
  return vocabulary.find_lemma(lemmatizer.lemma(word));
}

std::optional<std::string> offered_lemma(const Vocabulary& vocabulary, WordId word, std::optional<PartOfSpeech> pos) {
  const Lemmatizer& lemmatizer = vocabulary.lemmatizer();
  return lemma_as(lemmatizer, lemmatizer.stems() ? to_lower(vocabulary.display(word)) : vocabulary.lemma(word), pos);
}

bool marks_name(const Reader& reader, const MarkedContext& context) {
  const std::string& target = context.sentence.target;
  const Lemmatizer& lemmatizer = reader.vocabulary.lemmatizer();
  if (!reader.vocabulary.is_written_as_name(target) || lemmatizer.lemma(target).empty()) return false;
  if (target.find(' ') != std::string::npos) return target != to_upper(target);
  const auto word = reader.vocabulary.find(target);
  const float share = word ? reader.vocabulary.capital_share(*word) : 0;
  const std::string plain = normal_form(lemmatizer.bare(target));
  const bool listed_as_name = lemmatizer.morphology().entry(plain).has(Morphology::Entry::kName);
  if (capital_is_telling(lemmatizer, context)) return listed_as_name || share >= kOftenCapital || !word;
  return share >= kMostlyCapital;
}

std::vector<ContextWord> sentence_words(const Reader& reader, const MarkedContext& context, WordSpace space) {
  return content_words(reader, context, space, true);
}

std::vector<ContextWord> context_words(const Reader& reader, const MarkedContext& context) {
  return content_words(reader, context, WordSpace::kDense, false);
}

}  // namespace freshet::substitution
