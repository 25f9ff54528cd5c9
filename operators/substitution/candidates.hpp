#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "operators/algebra/matrix.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/substitution/part_of_speech.hpp"
#include "operators/wordnet/senses.hpp"

namespace freshet::substitution {

/// What the corpus knows of a word of the dictionary.
struct CorpusWord {
  std::uint64_t count = 0;
  UnitVector vector;  ///< Of unit length; empty if the word has none.
  WordId id = kNo<WordId>;
};

/// A content word near the target.
struct Clue {
  std::string_view lemma;
  float weight;
};

/// A request for substitutes, with the means to answer it.
struct Question {
  Sentence sentence;
  Usage usage;
  std::vector<Clue> clues;
  // Each of unit length or zero, and as wide as the corpus's vectors.
  std::vector<float> target;
  std::vector<float> context;  ///< Of the clues.

  std::function<CorpusWord(std::string_view word)> look_up;
  /// Of a word and the target, before retrofitting; 0 if either has no vector.
  std::function<float(WordId)> dense_cosine;
};

/// A way from the target to a candidate.
enum class Route {
  kSynonym,
  kHypernym,
  kHyponym,
  kSimilar,
  kCousin,      ///< Two steps away: another kind of the same thing, or similar to the same adjective.
  kDerived,     ///< By way of another part of speech.
  kPhrase,      ///< A synonym of the target and its neighbour together, as "happen" is of "take place".
  kDefinition,  ///< It is in the target's definition.
  kDefined,     ///< The target is in its definition.
  kPartner,     ///< Joined to it by "or" or "and" in definitions.
  kListed,      ///< In a lexicon without senses.
  kNeighbor,    ///< In the vector space.
  kCount
};

inline constexpr auto kRoutes = static_cast<std::size_t>(Route::kCount);

struct Candidate {
  std::string_view lemma;
  /// How strongly each route leads here, counting each sense of the target by its probability in the sentence.
  std::array<float, kRoutes> support{};
  /// Sums over the senses in which it was reached, each weighed by its support: of 1, and of how usual the sense is
  /// for the candidate, as the logarithms of its weight and of its share of the candidate's senses.
  float sense_support = 0;
  float sense_weight = 0;
  float sense_share = 0;
};

/// In order of arrival. Their texts must outlive them.
class Candidates {
 public:
  Candidate& add(std::string_view lemma, Route route, float support);
  /// One without support if there is none.
  Candidate find(std::string_view lemma) const;
  const std::vector<Candidate>& all() const { return all_; }

 private:
  std::vector<Candidate> all_;
  std::unordered_map<std::string_view, std::size_t> places_;
};

/// Adds the words that WordNet relates to the target.
void propose_from_senses(const wordnet::Senses& senses, const Question& question, Candidates& candidates);

}  // namespace freshet::substitution
