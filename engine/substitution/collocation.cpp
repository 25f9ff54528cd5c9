#include "engine/substitution/collocation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace freshet::substitution {
namespace {

/// Content words on each side of the target that count.
constexpr std::size_t kFarthestClue = 6;

// Windows, in content words: about ten tokens, and four.
constexpr int kNear = OffsetCounts::kReach;
constexpr int kClose = 2;

/// Sums the counts at the offsets from `first` to `last`, but for the word's own place.
Evidence within(const OffsetCounts& counts, int first, int last) {
  Evidence sum;
  for (int offset = first; offset <= last; ++offset) {
    if (offset != 0) sum = {sum.seen + static_cast<float>(counts.at(offset)), sum.expected + counts.expected};
  }
  return sum;
}

std::vector<ContextWord> clues_of(const Request& request, std::optional<WordId> target) {
  std::vector<ContextWord> clues = sentence_words(request.reader, request.context);
  std::erase_if(clues, [&](ContextWord clue) { return clue.distance > kFarthestClue || clue.word == target; });
  return clues;
}

std::vector<WordId> words_of(std::span<const ContextWord> clues, std::optional<WordId> target) {
  std::vector<WordId> words;
  for (const ContextWord clue : clues) words.push_back(clue.word);
  if (target) words.push_back(*target);
  return words;
}

}  // namespace

float association_of(const OffsetCounts& counts) { return within(counts, -kNear, kNear).fit(); }

Collocation::Collocation(const Request& request)
    : request_(request),
      target_(request.word_of(request.lexeme.lemma)),
      clues_(clues_of(request, target_)),
      counts_(request.reader, words_of(clues_, target_)),
      own_fit_(clues_.size()) {
  if (!target_ || clues_.empty()) return;
  const std::vector<OffsetCounts> counts = counts_.near(*target_);
  for (std::size_t i = 0; i < clues_.size(); ++i) own_fit_[i] = std::max(association_of(counts[i]), 0.0F);
}

void Collocation::describe(std::string_view lemma, Features& features) const {
  using enum Feature;
  const std::optional<WordId> word = request_.word_of(lemma);
  if (!word) return;
  const std::vector<OffsetCounts> counts = counts_.near(*word);
  if (target_) features[kNearTarget] = association_of(counts.back());
  const float own_total = std::reduce(own_fit_.begin(), own_fit_.end(), 1.0F);
  for (std::size_t i = 0; i < clues_.size(); ++i) {
    const auto [clue, distance, is_before] = clues_[i];
    if (clue == word) {
      features[kInSentence] = 1;
      continue;
    }
    const float nearness = 1 / static_cast<float>(distance);
    const float near = association_of(counts[i]);
    const float close = within(counts[i], -kClose, kClose).fit();
    const int reach = std::min(static_cast<int>(distance) + 1, kNear);
    const float on_side = (is_before ? within(counts[i], -reach, -1) : within(counts[i], 1, reach)).fit();
    features[kFitNear] += near / std::sqrt(static_cast<float>(clues_.size()));
    features[kFitNearBest] = std::max(features[kFitNearBest], near);
    features[kFitClose] += nearness * close;
    features[kFitCloseBest] = std::max(features[kFitCloseBest], std::sqrt(nearness) * close);
    features[kFitSide] += nearness * on_side;
    features[kFitTelling] += own_fit_[i] / own_total * near;
    features[kFitShared] += std::clamp(near, 0.0F, own_fit_[i]) / own_total;
    if (distance == 1) features[is_before ? kFitWordBefore : kFitWordAfter] = on_side;
  }
  features[kOwnFitNear] = std::log(own_total);
}

}  // namespace freshet::substitution
