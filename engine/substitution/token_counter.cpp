#include "engine/substitution/token_counter.hpp"

#include <algorithm>
#include <cmath>

#include "engine/reader/occurrences.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

/// Occurrences of a word whose frames are counted. The time of a question grows with it.
constexpr std::size_t kFrameSample = 192;

// Rough ratios of running text, which only set the scale of what is expected by chance.
constexpr float kTokensPerContentWord = 2;
constexpr float kTokensPerSentence = 20;

constexpr Slot mirrored(Slot slot) { return Slot{raw(Slot::kSecondAfter) - raw(slot)}; }

FrameRow count_frames(const Reader& reader, WordId word) {
  const FormTable& table = reader.corpus.form_table();
  const auto symbol_for = [&](FormId form) {
    const FormKind kind = table.kind(form);
    if (kind == FormKind::kBreak) return Symbol::kBoundary;
    return kind == FormKind::kContent ? symbol_of(table.word(form)) : symbol_of(form);
  };
  FrameCounter counter;
  sample_occurrences(reader, {{word}}, {kFrameSample, kFrameReach}, [&](const Occurrence& occurrence) {
    std::array<Symbol, 2 * kFrameReach + 1> symbols{};
    std::ranges::transform(occurrence.forms, symbols.begin(), symbol_for);
    counter.add(std::span(symbols).first(occurrence.forms.size()), occurrence.start);
  });
  return std::move(counter).take();
}

}  // namespace

TokenCounter::TokenCounter(const Reader& reader)
    : reader_(reader),
      vocabulary_(reader.vocabulary),
      tokens_(kTokensPerContentWord * static_cast<float>(reader.vocabulary.tokens() + 1)) {}

CountedToken TokenCounter::of_word(WordId word) const {
  const auto count = static_cast<float>(vocabulary_.count(word));
  if (count == 0) return {};
  const auto count_row = [&] { return count_frames(reader_, word); };
  return {{symbol_of(word)}, count, reader_.cached(&EpochCaches::frames, raw(word), count_row)};
}

CountedToken TokenCounter::of_spellings(std::span<const std::string> spellings) const {
  CountedToken token;
  for (const std::string& spelling : spellings) {
    const auto form = vocabulary_.find_form(spelling);
    if (!form || std::ranges::count(token.symbols, symbol_of(*form)) > 0) continue;
    token.symbols.push_back(symbol_of(*form));
    token.count += count_of(symbol_of(*form));
  }
  return token;
}

CountedToken TokenCounter::of_lemma(std::string_view lemma) const {
  if (const auto word = find_lemma(vocabulary_, lemma)) return of_word(*word);
  return of_spellings({{std::string(lemma), capitalize(lemma)}});
}

CountedToken TokenCounter::of_piece(const MarkedContext::Piece& piece) const {
  const std::string& text = piece.text;
  if (piece.kind ==
      MarkedContext::Piece::kPunctuation) {  // A question may come tokenised, with spaces around every mark.
    std::array spacings{text, text + ' ', ' ' + text, ' ' + text + ' '};
    for (std::string& gap : spacings) gap = gap_form(gap, /*breaks=*/false);
    return of_spellings(spacings);
  }
  if (const Lookup found = vocabulary_.look_up(text); found.kind != Lookup::kStopWord) return of_word(found.word);
  const std::string lower = to_lower(text);
  // The article will be made to agree with the substitute.
  if (vocabulary_.lemmatizer().is_english() && (lower == "a" || lower == "an"))
    return of_spellings({{"a", "an", "A", "An"}});
  return of_spellings({{lower, capitalize(lower)}});
}

float TokenCounter::count_of(Symbol symbol) const {
  if (symbol == Symbol::kBoundary) return tokens_ / kTokensPerSentence;
  return static_cast<float>(is_content(symbol) ? vocabulary_.count(word_of(symbol))
                                               : vocabulary_.count(form_of(symbol)));
}

Evidence TokenCounter::evidence(const CountedToken& word, Slot slot, const CountedToken& other) const {
  if (other.sampled() > word.sampled()) return evidence(other, mirrored(slot), word);
  if (!word.row) return {};
  Evidence result{.expected = static_cast<float>(word.row->occurrences) * other.count / tokens_};
  for (const Symbol symbol : other.symbols) result.seen += static_cast<float>(word.row->count(Frame(slot, symbol)));
  return result;
}

float TokenCounter::count_phrase(std::string_view phrase) const {
  const std::vector<std::string_view> words = words_of_phrase(phrase);
  float least = HUGE_VALF;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const CountedToken left = of_lemma(words[i - 1]);
    const CountedToken right = of_lemma(words[i]);
    if (left.count == 0 || right.count == 0) return 0;
    const float sampled = std::max(left.sampled(), right.sampled());
    if (sampled > 0) least = std::min(least, evidence(left, Slot::kAfter, right).seen / sampled);
  }
  return least == HUGE_VALF ? 0 : least;
}

}  // namespace freshet::substitution
