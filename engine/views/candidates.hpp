// What might be listed, before the texts are searched for it.
#pragma once

#include <vector>

#include "engine/views/text_scan.hpp"
#include "operators/phrases.hpp"

namespace freshet {

/// The least stickiness() of a pair of words that nothing but the corpus calls a phrase. "Take place" has less.
inline constexpr float kStrongCollocation = 0.55F;

struct PhraseCandidate {
  Phrase phrase;
  TitleId title = kNo<TitleId>;
  bool is_known = true;  ///< As a title or from a lexicon, and not only as a collocation.
};

/// The titles, the lexicons' phrases, and the pairs of words that stick together in a sample of the texts. Each comes
/// once, and none has a word that is too rare for a vector.
std::pmr::vector<PhraseCandidate> phrase_candidates(const State& state, const TextScan& scan, Workspace& workspace,
                                                    const Parallel& parallel);

/// A word that is written both with a capital and without, and how often.
struct NameCandidate {
  WordId word;
  std::uint64_t capital;
  std::uint64_t small;
};

std::vector<NameCandidate> name_candidates(const State& state, const TextScan& scan, Workspace& workspace);

/// Whether a word that stands alone with a capital that often is a name too.
bool is_also_name(const State& state, const NameCandidate& candidate, std::uint64_t alone);

}  // namespace freshet
