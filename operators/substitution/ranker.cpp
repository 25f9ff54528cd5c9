#include "operators/substitution/ranker.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "operators/algebra/kernels.hpp"

namespace freshet::substitution {
namespace {

/// Frequencies are taken for each ten million tokens, so that the weights suit a corpus of any size.
constexpr float kFrequencyBase = 1e7F;

std::uint64_t count_of_rarest_part(std::string_view phrase, const Question& question) {
  const std::size_t gap = phrase.find_first_of(" -");
  const std::uint64_t first = question.look_up(phrase.substr(0, gap)).count;
  return gap == std::string_view::npos ? first
                                       : std::min(first, count_of_rarest_part(phrase.substr(gap + 1), question));
}

}  // namespace

Evidence gather_evidence(const Candidate& candidate, const Question& question, const wordnet::Senses& dictionary,
                         std::uint64_t corpus_tokens) {
  Evidence evidence{candidate.support, {}};
  const auto set = [&](Trait trait, float value) { evidence.traits[static_cast<std::size_t>(trait)] = value; };
  const bool is_phrase = candidate.lemma.find_first_of(" -") != std::string_view::npos;
  set(Trait::kPhrase, is_phrase);
  set(Trait::kListed, candidate.support[static_cast<std::size_t>(Route::kListed)] > 0);
  set(Trait::kNotInDictionary, !dictionary.find(candidate.lemma));

  const auto log_frequency = [&](std::uint64_t count) {
    return std::log(1 + static_cast<float>(count) * kFrequencyBase / static_cast<float>(corpus_tokens + 1));
  };
  if (is_phrase) set(Trait::kRarestPart, log_frequency(count_of_rarest_part(candidate.lemma, question)));
  const auto [count, vector, id] = is_phrase ? CorpusWord{} : question.look_up(candidate.lemma);
  set(Trait::kCorpusFrequency, log_frequency(count));
  if (!vector.empty()) {
    set(Trait::kTargetCosine, dot(question.target, vector));
    set(Trait::kDenseCosine, question.dense_cosine(id));
    set(Trait::kContextCosine, dot(question.context, vector));
  }

  if (candidate.sense_support > 0) {
    set(Trait::kSenseWeight, candidate.sense_weight / candidate.sense_support);
    set(Trait::kSenseShare, candidate.sense_share / candidate.sense_support);
  }
  return evidence;
}

float Ranker::support(const Evidence& evidence) const {
  return std::inner_product(route_weights.begin(), route_weights.end(), evidence.support.begin(), 1.0F);
}

float Ranker::score(const Evidence& evidence) const {
  return std::inner_product(trait_weights.begin(), trait_weights.end(), evidence.traits.begin(),
                            support_weight * std::log(support(evidence)));
}

}  // namespace freshet::substitution
