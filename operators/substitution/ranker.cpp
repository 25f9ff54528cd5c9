#include "operators/substitution/ranker.hpp"

#include <cmath>
#include <numeric>

#include "operators/vectors/kernels.hpp"

namespace freshet::substitution {
namespace {

/// Frequencies are taken for each ten million tokens, so that the weights suit a corpus of any size.
constexpr float kFrequencyBase = 1e7F;
/// Added to both sides of a share of sense weights.
constexpr float kShareSmoothing = 0.5F;

}  // namespace

Evidence gather_evidence(const Candidate& candidate, const Question& question, const wordnet::Senses& dictionary,
                         std::uint64_t corpus_tokens) {
  Evidence evidence{candidate.support, {}};
  const auto set = [&](Trait trait, float value) { evidence.traits[static_cast<std::size_t>(trait)] = value; };
  const bool is_phrase = candidate.lemma.find_first_of(" -") != std::string_view::npos;
  set(Trait::kPhrase, is_phrase);
  set(Trait::kListed, candidate.support[static_cast<std::size_t>(Route::kListed)] > 0);
  set(Trait::kTimesPartner, std::log(1 + static_cast<float>(candidate.times_partner)));

  const auto [count, vector] = is_phrase ? CorpusWord{} : question.look_up(candidate.lemma);
  set(Trait::kCorpusFrequency,
      std::log(1 + static_cast<float>(count) * kFrequencyBase / static_cast<float>(corpus_tokens + 1)));
  set(Trait::kNoVector, vector.empty());
  if (!vector.empty()) {
    set(Trait::kTargetCosine, dot(question.target, vector));
    set(Trait::kContextCosine, dot(question.context, vector));
  }

  const auto word = dictionary.find(candidate.lemma);
  set(Trait::kNotInDictionary, !word);
  if (word) {
    const float weight = total_weight(dictionary, *word, question.usage.pos);
    set(Trait::kTaggedFrequency, std::log(1 + weight));
    set(Trait::kPosShare,
        std::log((weight + kShareSmoothing) / (total_weight(dictionary, *word, {}) + kShareSmoothing)));
  }

  set(Trait::kNoSense, candidate.sense_support == 0);
  if (candidate.sense_support > 0) {
    set(Trait::kSenseWeight, candidate.sense_weight / candidate.sense_support);
    set(Trait::kSenseShare, candidate.sense_share / candidate.sense_support);
  }
  return evidence;
}

float Ranker::score(const Evidence& evidence) const {
  const float support = std::inner_product(route_weights.begin(), route_weights.end(), evidence.support.begin(), 1.0F);
  return std::inner_product(trait_weights.begin(), trait_weights.end(), evidence.traits.begin(),
                            support_weight * std::log(support));
}

}  // namespace freshet::substitution
