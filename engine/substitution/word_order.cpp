#include "engine/substitution/word_order.hpp"

#include <algorithm>
#include <cmath>

namespace freshet::substitution {
namespace {

std::array<CountedToken, 2> nearest_tokens(const TokenCounter& counter, std::span<const MarkedContext::Piece> side) {
  std::array<CountedToken, 2> nearest;
  nearest.fill(counter.of_symbol(Symbol::kBoundary));
  for (std::size_t i = 0; i < std::min(side.size(), nearest.size()); ++i) {
    if (side[i].kind == MarkedContext::Piece::kSentenceEnd) break;
    nearest[i] = counter.of_piece(side[i]);
  }
  return nearest;
}

/// The pair is expected as often as if its two slots were filled independently.
float pair_fit(const CountedToken& word, Slot pair, const CountedToken& first, const CountedToken& second) {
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
  return Evidence{seen, firsts * seconds / static_cast<float>(word.row->occurrences)}.fit();
}

}  // namespace

WordOrder::WordOrder(const Request& request) : request_(&request) {
  const TokenCounter& counter = request.counter;
  const MarkedContext& context = request.context;
  const std::string_view target = request.lexeme.lemma;
  target_ = counter.of_lemma(request.wants_phrases() ? target.substr(target.rfind(' ') + 1) : target);
  if (target_.row) profile_ = FrameProfile(*target_.row, [&](Symbol symbol) { return counter.share_of(symbol); });
  if (context.before.empty() && context.after.empty()) return;  // A word alone is no sentence of one word.
  before_ = nearest_tokens(counter, context.before);
  after_ = nearest_tokens(counter, context.after);
}

void WordOrder::describe(std::string_view lemma, Features& features) const {
  using enum Feature;
  const TokenCounter& counter = request_->counter;
  const std::vector<std::string_view> words = words_of_phrase(lemma);
  if (words.empty()) return;
  const CountedToken first = counter.of_lemma(words.front());
  const CountedToken last = words.size() > 1 ? counter.of_lemma(words.back()) : first;
  const auto fit = [&](const CountedToken& word, Slot slot, const CountedToken& other) {
    return counter.evidence(word, slot, other).fit();
  };
  // A name or a term of several words fills a slot much as its last word does.
  if (words.size() == 1 || request_->wants_phrases()) {
    const FrameLikeness likeness = last.row ? profile_.compare(*last.row) : FrameLikeness{};
    features[kFrameCoverage] = likeness.coverage;
    features[kFrameWeighted] = likeness.weighted;
    features[kFrameBefore] = likeness.before;
    features[kFrameAfter] = likeness.after;
    features[kFrameSecond] = likeness.second;
    features[kFramePairs] = likeness.pairs;
    features[kFitPairAround] = pair_fit(first, Slot::kPairAround, before_[0], after_[0]);
    features[kSampled] = last.row ? std::log1p(static_cast<float>(last.row->occurrences)) : 0;
  } else {
    features[kPhraseFrequency] = log_frequency(counter.count_phrase(lemma), request_->reader.vocabulary.tokens());
  }
  features[kFitBefore] = fit(first, Slot::kBefore, before_[0]);
  features[kFitSecondBefore] = fit(first, Slot::kSecondBefore, before_[1]);
  features[kFitAfter] = fit(last, Slot::kAfter, after_[0]);
  features[kFitSecondAfter] = fit(last, Slot::kSecondAfter, after_[1]);
  features[kFitPairBefore] = pair_fit(first, Slot::kPairBefore, before_[1], before_[0]);
  features[kFitPairAfter] = pair_fit(last, Slot::kPairAfter, after_[0], after_[1]);
  features[kOwnFitBefore] = fit(target_, Slot::kBefore, before_[0]);
  features[kOwnFitAfter] = fit(target_, Slot::kAfter, after_[0]);
  features[kContentBefore] = before_[0].row ? 1 : 0;
  features[kContentAfter] = after_[0].row ? 1 : 0;
}

}  // namespace freshet::substitution
