#include "operators/substitution/traits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "operators/language/english.hpp"

namespace freshet::substitution {
namespace {

/// Support is on a scale of logarithms from about here up.
constexpr float kSlightSupport = 0.04F;

float log_support(float support) { return std::log1p(support / kSlightSupport); }
float log_count(std::size_t count) { return std::log1p(static_cast<float>(count)); }

/// Of every route but the vector space.
float lexical_support(const Candidate& candidate) {
  return std::reduce(candidate.support.begin(),
                     candidate.support.begin() + static_cast<std::ptrdiff_t>(Route::kNeighbor));
}

std::size_t count_senses(const wordnet::Senses& dictionary, std::string_view lemma, std::optional<PartOfSpeech> pos) {
  const auto word = dictionary.find(lemma);
  if (!word) return 0;
  return static_cast<std::size_t>(std::ranges::count_if(
      dictionary.senses(*word), [&](const auto& sense) { return !pos || dictionary.pos(sense.synset) == *pos; }));
}

}  // namespace

float log_frequency(float count, std::uint64_t corpus_tokens) {
  constexpr float kFrequencyBase = 1e7F;
  return std::log1p(count * kFrequencyBase / static_cast<float>(corpus_tokens + 1));
}

float rough_score(const Candidate& candidate, const Glance& glance) {
  // Round numbers near the weights of a linear ranker.
  constexpr float kSupportOdds = 1.25F;
  constexpr float kCousinDiscount = 0.7F;
  constexpr float kTaggedOdds = 0.4F;
  constexpr float kFrequencyOdds = 0.2F;
  constexpr float kTargetCosineOdds = 3;
  constexpr float kUseCosineOdds = 2;
  constexpr float kUsualPhraseFrequency = 3;

  const float support = lexical_support(candidate) - kCousinDiscount * candidate.support_by(Route::kCousin);
  const float frequency = kFrequencyOdds * (is_phrase(candidate.lemma) ? kUsualPhraseFrequency : glance.frequency);
  const float familiarity = glance.tagged ? kTaggedOdds * std::log1p(*glance.tagged) : frequency;
  return kSupportOdds * log_support(support) + frequency + familiarity + kTargetCosineOdds * glance.target_cosine +
         kUseCosineOdds * glance.use_cosine;
}

float times_tagged(const wordnet::Senses& dictionary, std::string_view lemma, std::optional<PartOfSpeech> pos) {
  const auto word = dictionary.find(lemma);
  if (!word) return 0;
  float times = 0;
  for (const auto [synset, weight] : dictionary.senses(*word)) {
    // A weight is that count, and at most 1 more for the sense's rank.
    if (!pos || dictionary.pos(synset) == *pos) times += std::ceil(weight) - 1;
  }
  return times;
}

Traits lexical_traits(const Candidate& candidate, const Usage& target, const wordnet::Senses& dictionary,
                      const Morphology& morphology) {
  using enum Trait;
  Traits traits;
  const std::string_view lemma = candidate.lemma;
  std::ranges::transform(candidate.support, traits.values.begin(), log_support);
  traits[kSupport] = log_support(lexical_support(candidate));
  traits[kPriorSupport] = log_support(candidate.prior_support);
  traits[kContextSupport] = log_support(candidate.context_support);
  traits[kArrivals] = log_support(candidate.arrivals);
  traits[kRouteCount] = log_count(kRoutes - static_cast<std::size_t>(std::ranges::count(candidate.support, 0.0F)));
  if (const auto& from = candidate.from; from.total > 0) {
    traits[kGlossFit] = from.gloss_fit / from.total;
    traits[kUseFit] = from.use_fit / from.total;
    traits[kClueFit] = from.clue_fit / from.total;
    traits[kSettingFit] = from.setting_fit / from.total;
  }
  if (const auto& in = candidate.in; in.total > 0) {
    traits[kSenseWeight] = in.log_weight / in.total;
    traits[kSenseShare] = in.log_share / in.total;
    traits[kWeightedShare] = log_support(4 * in.share);
    traits[kLead] = in.lead / in.total;
    traits[kOwnClueFit] = in.clue_fit / in.total;
  }
  traits[kOverlap] = std::sqrt(candidate.overlap);
  traits[kSynonymShare] = std::sqrt(candidate.synonym_share);
  if (const auto word = dictionary.find(lemma)) {
    traits[kInDictionary] = 1;
    traits[kTagged] = std::log1p(times_tagged(dictionary, lemma, target.pos));
    traits[kSenses] = log_count(count_senses(dictionary, lemma, target.pos));
    traits[kDefines] = log_count(dictionary.defined_by(*word).size());
  }
  const auto weights = morphology.entry(lemma).weights;
  const float all = std::reduce(weights.begin(), weights.end(), 0.0F);
  if (target.pos && all > 0)
    traits[kPosShare] = std::log((weights[static_cast<std::size_t>(*target.pos)] + 0.5F) / (all + 0.5F));
  traits[kLength] = log_count(lemma.size());
  traits[kPhrase] = is_phrase(lemma) ? 1 : 0;
  traits[kContains] =
      lemma.find(target.lemma) != std::string_view::npos || target.lemma.find(lemma) != std::string::npos ? 1 : 0;
  const auto is_of_another = [&](const english::Reading& reading) { return reading.lemma != lemma; };
  traits[kInflected] = std::ranges::any_of(english::readings(morphology, lemma), is_of_another) ? 1 : 0;
  if (target.pos) traits.values[static_cast<std::size_t>(kNoun) + static_cast<std::size_t>(*target.pos)] = 1;
  traits[kTargetSenses] = log_count(count_senses(dictionary, target.lemma, target.pos));
  return traits;
}

}  // namespace freshet::substitution
