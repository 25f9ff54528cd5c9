#pragma once

#include <array>
#include <cstddef>

#include "operators/substitution/candidates.hpp"

namespace freshet::substitution {

/// What is measured of a candidate, besides its support. The trial set has only 30 lemmas, and more traits than these
/// did worse on other words.
enum class Trait {
  kTargetCosine,
  kDenseCosine,  ///< With the target too, but from the corpus alone.
  kContextCosine,
  kCorpusFrequency,  ///< A logarithm, as are the next three.
  kRarestPart,       ///< The corpus's frequency of a phrase's rarest word.
  kSenseWeight,      ///< How common it is in the senses that led to it,
  kSenseShare,       ///< and how much of its use those are.
  kPhrase,
  kNotInDictionary,
  kListed,
  kCount
};

inline constexpr auto kTraits = static_cast<std::size_t>(Trait::kCount);

struct Evidence {
  std::array<float, kRoutes> support;
  std::array<float, kTraits> traits;
};

/// `dictionary` may be empty. `corpus_tokens` is the size of the corpus.
Evidence gather_evidence(const Candidate& candidate, const Question& question, const wordnet::Senses& dictionary,
                         std::uint64_t corpus_tokens);

/// A log-linear model of which candidate a person would give. The routes are alternative reasons, so their support
/// is summed before its logarithm is taken.
struct Ranker {
  std::array<float, kRoutes> route_weights;
  float support_weight;
  std::array<float, kTraits> trait_weights;

  /// At least 1.
  float support(const Evidence& evidence) const;
  /// Log odds, comparable among the candidates of one question.
  float score(const Evidence& evidence) const;
};

}  // namespace freshet::substitution
