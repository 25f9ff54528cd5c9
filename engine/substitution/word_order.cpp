#include "engine/substitution/word_order.hpp"

#include <algorithm>
#include <cmath>

#include "engine/store/occurrences.hpp"
#include "engine/substitution/word_cache.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

/// Occurrences of a word whose frames are counted. The time of a question grows with it.
constexpr std::size_t kFrameSample = 512;
/// A row takes up to 32 KB, and most take far less.
constexpr std::size_t kCachedRows = 4096;

// Rough ratios of running text, which only set the scale of what is expected by chance.
constexpr float kTokensPerContentWord = 2;
constexpr float kTokensPerSentence = 20;
constexpr float kNearTokens = 9;

/// Content words on each side whose association with a candidate counts, and those whose own frames are consulted.
constexpr std::size_t kNearWords = 4;
constexpr std::size_t kSampledNearWords = 2;

constexpr Slot mirrored(Slot slot) { return slot == Slot::kNear ? slot : Slot{raw(Slot::kSecondAfter) - raw(slot)}; }

FrameRow count_frames(const State& state, WordId word) {
  const FormTable& table = form_table(state);
  const auto symbol_for = [&](FormId form) {
    const FormKind kind = table.kind(form);
    if (kind == FormKind::kBreak) return Symbol::kBoundary;
    return kind == FormKind::kContent ? symbol_of(table.word(form)) : symbol_of(form);
  };
  FrameCounter counter;
  for_each_occurrence(state, word, kFrameSample, kFrameReach, [&](const Occurrence& occurrence) {
    std::array<Symbol, 2 * kFrameReach + 1> symbols{};
    std::ranges::transform(occurrence.forms, symbols.begin(), symbol_for);
    counter.add(std::span(symbols).first(occurrence.forms.size()), occurrence.centre);
  });
  return std::move(counter).take();
}

}  // namespace

WordOrder::WordOrder(const State& state, const Passage& passage, std::string_view target)
    : state_(&state),
      lemmatizer_(state.lemmatizer()),
      tokens_(kTokensPerContentWord * static_cast<float>(state.totals.tokens + 1)),
      target_(lemma_unit(target)) {
  if (target_.row) profile_ = FrameProfile(*target_.row, [&](Symbol symbol) { return count_of(symbol) / tokens_; });
  if (passage.before.empty() && passage.after.empty()) return;  // A word alone is no sentence of one word.
  before_ = nearest_units(passage.before);
  after_ = nearest_units(passage.after);
  for (const auto [word, distance] : sentence_words(state, passage)) {
    if (distance > kNearWords) continue;
    const Unit unsampled{{symbol_of(word)}, count_of(symbol_of(word))};
    near_.emplace_back(distance <= kSampledNearWords ? word_unit(word) : unsampled, 1 / static_cast<float>(distance));
  }
}

WordOrder::Unit WordOrder::word_unit(WordId word) const {
  const float count = count_of(symbol_of(word));
  if (count == 0) return {};
  const auto count_row = [&] { return count_frames(*state_, word); };
  return {{symbol_of(word)}, count, WordCache<FrameRow, kCachedRows>::get(*state_, raw(word), count_row)};
}

WordOrder::Unit WordOrder::form_unit(std::span<const std::string> spellings) const {
  Unit unit;
  for (const std::string& spelling : spellings) {
    const auto form = state_->catalogue.forms().find(spelling);
    if (!form || std::ranges::count(unit.symbols, symbol_of(*form)) > 0) continue;
    unit.symbols.push_back(symbol_of(*form));
    unit.count += count_of(symbol_of(*form));
  }
  return unit;
}

WordOrder::Unit WordOrder::lemma_unit(std::string_view lemma) const {
  if (const auto word = find_lemma(*state_, lemmatizer_, lemma)) return word_unit(*word);
  return form_unit({{std::string(lemma), capitalize(lemma)}});
}

WordOrder::Unit WordOrder::piece_unit(const Passage::Piece& piece) const {
  const std::string& text = piece.text;
  if (piece.kind == Passage::Piece::kPunctuation) {  // A question may come tokenised, with spaces around every mark.
    std::array spacings{text, text + ' ', ' ' + text, ' ' + text + ' '};
    for (std::string& gap : spacings) gap = gap_form(gap, /*breaks=*/false);
    return form_unit(spacings);
  }
  if (const std::string lemma = lemmatizer_.lemma(text); !lemma.empty()) {
    const auto word = state_->catalogue.words().find(lemma);
    return word ? word_unit(*word) : Unit{};
  }
  const std::string lower = to_lower(text);
  // The article will be made to agree with the substitute.
  if (lemmatizer_.is_english() && (lower == "a" || lower == "an")) return form_unit({{"a", "an", "A", "An"}});
  return form_unit({{lower, capitalize(lower)}});
}

std::array<WordOrder::Unit, 2> WordOrder::nearest_units(std::span<const Passage::Piece> side) const {
  const Unit boundary{{Symbol::kBoundary}, count_of(Symbol::kBoundary)};
  std::array<Unit, 2> units{boundary, boundary};
  for (std::size_t i = 0; i < std::min(side.size(), units.size()); ++i) {
    if (side[i].kind == Passage::Piece::kSentenceEnd) break;
    units[i] = piece_unit(side[i]);
  }
  return units;
}

float WordOrder::count_of(Symbol symbol) const {
  if (symbol == Symbol::kBoundary) return tokens_ / kTokensPerSentence;
  const Catalogue& catalogue = state_->catalogue;
  return static_cast<float>(is_content(symbol) ? catalogue.word(word_of(symbol)).count
                                               : catalogue.form(form_of(symbol)).count);
}

WordOrder::Tally WordOrder::tally(const Unit& word, Slot slot, const Unit& other) const {
  if (other.sampled() > word.sampled()) return tally(other, mirrored(slot), word);
  if (!word.row) return {};
  const float places = static_cast<float>(word.row->occurrences) * (slot == Slot::kNear ? kNearTokens : 1);
  Tally result{.expected = places * other.count / tokens_};
  for (const Symbol symbol : other.symbols) result.seen += static_cast<float>(word.row->count(Frame(slot, symbol)));
  return result;
}

/// The pair is expected as often as if its two slots were filled independently.
float WordOrder::pair_fit(const Unit& word, Slot pair, const Unit& first, const Unit& second) {
  if (!word.row || word.row->occurrences == 0) return 0;
  const auto first_slot = Slot{raw(pair) - raw(Slot::kPairBefore)};
  const auto second_slot = Slot{raw(first_slot) + 1};
  const auto count = [&](Frame frame) { return static_cast<float>(word.row->count(frame)); };
  float seen = 0;
  float firsts = 0;
  float seconds = 0;
  for (const Symbol a : first.symbols) {
    firsts += count(Frame(first_slot, a));
    for (const Symbol b : second.symbols) seen += count(Frame(pair, a, b));
  }
  for (const Symbol b : second.symbols) seconds += count(Frame(second_slot, b));
  return Tally{seen, firsts * seconds / static_cast<float>(word.row->occurrences)}.fit();
}

float WordOrder::count_phrase(std::string_view phrase) const {
  const std::vector<std::string_view> words = words_of_phrase(phrase);
  float least = HUGE_VALF;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const Unit left = lemma_unit(words[i - 1]);
    const Unit right = lemma_unit(words[i]);
    if (left.count == 0 || right.count == 0) return 0;
    const float sampled = std::max(left.sampled(), right.sampled());
    if (sampled > 0) least = std::min(least, tally(left, Slot::kAfter, right).seen / sampled);
  }
  return least == HUGE_VALF ? 0 : least;
}

void WordOrder::describe(std::string_view lemma, Traits& traits) const {
  using enum Trait;
  const std::vector<std::string_view> words = words_of_phrase(lemma);
  if (words.empty()) return;
  const Unit first = lemma_unit(words.front());
  const Unit last = words.size() > 1 ? lemma_unit(words.back()) : first;
  const auto fit = [&](const Unit& word, Slot slot, const Unit& other) { return tally(word, slot, other).fit(); };
  if (words.size() == 1) {
    const FrameLikeness likeness = first.row ? profile_.compare(*first.row) : FrameLikeness{};
    traits[kFrameCoverage] = likeness.coverage;
    traits[kFrameWeighted] = likeness.weighted;
    traits[kFrameBefore] = likeness.before;
    traits[kFrameAfter] = likeness.after;
    traits[kFrameSecond] = likeness.second;
    traits[kFramePairs] = likeness.pairs;
    traits[kNearTarget] = fit(first, Slot::kNear, target_);
    traits[kFitPairAround] = pair_fit(first, Slot::kPairAround, before_[0], after_[0]);
    traits[kSampled] = first.row ? std::log1p(static_cast<float>(first.row->occurrences)) : 0;
  } else {
    traits[kPhraseFrequency] = log_frequency(count_phrase(lemma), state_->totals.tokens);
  }
  traits[kFitBefore] = fit(first, Slot::kBefore, before_[0]);
  traits[kFitSecondBefore] = fit(first, Slot::kSecondBefore, before_[1]);
  traits[kFitAfter] = fit(last, Slot::kAfter, after_[0]);
  traits[kFitSecondAfter] = fit(last, Slot::kSecondAfter, after_[1]);
  traits[kFitPairBefore] = pair_fit(first, Slot::kPairBefore, before_[1], before_[0]);
  traits[kFitPairAfter] = pair_fit(last, Slot::kPairAfter, after_[0], after_[1]);
  for (const auto& [unit, weight] : near_) {
    const float association = fit(first.row ? first : last, Slot::kNear, unit);
    traits[kFitNear] += weight * association;
    traits[kFitNearBest] = std::max(traits[kFitNearBest], association);
  }
  traits[kOwnFitBefore] = fit(target_, Slot::kBefore, before_[0]);
  traits[kOwnFitAfter] = fit(target_, Slot::kAfter, after_[0]);
  traits[kContentBefore] = before_[0].row ? 1 : 0;
  traits[kContentAfter] = after_[0].row ? 1 : 0;
}

}  // namespace freshet::substitution
