#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "operators/substitution/candidates.hpp"

namespace freshet::substitution {

/// What the rankers know of a candidate. Counts and supports are logarithms. A feature that does not apply is 0.
enum class Feature {
  // The support of each Source.
  kSynonym,
  kHypernym,
  kHyponym,
  kSimilar,
  kCousin,
  kDerived,
  kPhraseSource,
  kDefinition,
  kDefined,
  kPartner,
  kWordList,
  kNeighbor,

  // The rest of its Proposal, with each sum as a mean.
  kSupport,
  kPriorSupport,
  kContextSupport,
  kArrivals,
  kSourceCount,
  kGlossFit,
  kUseFit,
  kClueFit,
  kSettingFit,
  kSenseWeight,
  kSenseShare,
  kWeightedShare,
  kDominance,
  kOwnClueFit,
  kOverlap,
  kSynonymShare,

  // Of the word itself.
  kInDictionary,
  kTagged,
  kSenses,
  kDefines,   ///< The senses that it nearly defines by itself, as plain words do.
  kPosShare,  ///< Of its uses, in the target's part of speech.
  kLength,
  kPhrase,
  kContains,   ///< It is part of the target, or the target of it.
  kInflected,  ///< It is also a form of another word.
  kFrequency,
  kRarestPart,  ///< The frequency of a phrase's rarest word.
  kFormShare,   ///< Of its occurrences, in the form that the sentence needs,
  kCapitals,    ///< and with a capital.
  kSpread,      ///< Articles for each occurrence.
  kStopWord,

  // Of the question, which say how far the others are to be trusted.
  kNoun,
  kVerb,
  kAdjective,
  kAdverb,
  kTargetSenses,
  kTargetFrequency,
  kInWordList,

  // Its vector's cosines with those of the target and its sentence.
  kHasVector,
  kTargetCosine,
  kDenseCosine,
  kContextCosine,
  kClueCosine,  ///< With the nearest clue.
  kTopicCosine,
  kUseCosine,
  kConsensus,
  kDenseConsensus,
  kRough,  ///< Its rough_score(), less the best.

  // Word order, which the first ranker does not read. First its FrameLikeness to the target.
  kFrameCoverage,
  kFrameWeighted,
  kFrameBefore,
  kFrameAfter,
  kFrameSecond,
  kFramePairs,
  kSampled,  ///< The occurrences that these rest on.
  kPhraseFrequency,

  // Its pointwise mutual information with what the sentence has in each Slot.
  kFitBefore,
  kFitAfter,
  kFitSecondBefore,
  kFitSecondAfter,
  kFitPairBefore,
  kFitPairAround,
  kFitPairAfter,

  // Its pointwise mutual information with the sentence's content words: within about ten tokens, within four, and on
  // the side where the sentence has them.
  kFitNear,
  kFitNearBest,
  kFitClose,
  kFitCloseBest,
  kFitSide,
  kFitWordBefore,
  kFitWordAfter,
  kFitTelling,        ///< With each word weighted by the target's own,
  kFitShared,         ///< and as far as the target has it too.
  kFitOfSimilar,      ///< The mean kFitNear of the candidates that are like it,
  kTellingOfSimilar,  ///< and their kFitTelling.
  kNearTarget,        ///< With the target itself.
  kInSentence,

  // The target's own fit, and whether the tokens beside it are content words.
  kOwnFitBefore,
  kOwnFitAfter,
  kOwnFitNear,
  kContentBefore,
  kContentAfter,
  kCount
};

inline constexpr auto kFeatures = static_cast<std::size_t>(Feature::kCount);

struct Features {
  std::array<float, kFeatures> values{};

  float& operator[](Feature feature) { return values[static_cast<std::size_t>(feature)]; }
  float operator[](Feature feature) const { return values[static_cast<std::size_t>(feature)]; }
};

/// The logarithm of a count for each ten million words, so that the rankers suit a corpus of any size.
float log_frequency(float count, std::uint64_t corpus_tokens);

/// The few features that are cheap enough to have of every candidate.
struct FirstStageFeatures {
  std::optional<float> tagged;  ///< As times_tagged() has it, in a store with WordNet's senses.
  float frequency;
  float target_cosine;
  float use_cosine;
};

/// Log odds that are good enough to draw up a shortlist.
float rough_score(const Proposal& candidate, const FirstStageFeatures& features);

/// How often WordNet's concordances have a word in a part of speech, or in any.
float times_tagged(const wordnet::Senses& dictionary, std::string_view lemma, std::optional<PartOfSpeech> pos);

/// The features that need no corpus. `dictionary` may be empty.
Features lexical_features(const Proposal& candidate, const Lexeme& target, const wordnet::Senses& dictionary,
                          const Morphology& morphology);

}  // namespace freshet::substitution
