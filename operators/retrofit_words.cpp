#include "operators/retrofit_words.hpp"

#include <algorithm>
#include <cmath>

namespace freshet {

/// One end of an edge.
struct LexiconGraph::End {
  End(WordFrequency frequency, std::size_t neighbours)
      : count(static_cast<float>(frequency.count)),
        as_name(frequency.as_name),
        breadth(static_cast<float>(neighbours + 1)) {}

  /// A rare word's vector is noisy, so it gets less of the pull on another.
  float trust() const {
    constexpr float kHalfTrustedCount = 100;
    return count / (count + kHalfTrustedCount);
  }

  /// How far the corpus uses the two in the sense that joins them, by the cosine of their vectors. A name needs more
  /// proof, since most of what a lexicon says of its spelling is about something else.
  float agreement(const End& other, float cosine) const {
    constexpr float kFullCosine = 0.15F;
    constexpr float kRamp = 0.3F;
    constexpr float kMoreForNames = 0.4F;
    constexpr float kLeast = 0.1F;  // A lexicon also knows what the corpus does not.
    const float name = std::max(as_name, other.as_name);
    return std::clamp(1 + (cosine - kFullCosine - kMoreForNames * name * name) / kRamp, kLeast, 1.0F);
  }

  /// What is left of the other's pull. A much commoner or broader word is mostly a hypernym, onto which all its
  /// hyponyms would collapse. A much rarer one is mostly such a hyponym, and would give it a slant.
  float parity(const End& other) const {
    constexpr float kMostTimesCommoner = 16;
    constexpr float kMostTimesRarer = 4;
    constexpr float kMostTimesBroader = 2;
    const float times_commoner = other.count / count;
    return std::sqrt(std::min({1.0F, kMostTimesCommoner / times_commoner, kMostTimesRarer * times_commoner}) *
                     std::min(1.0F, kMostTimesBroader * breadth / other.breadth));
  }

  float count;
  float as_name;
  float breadth;  ///< Its neighbours in the lexicon, and itself.
};

void LexiconGraph::add(const Lexicon& lexicon, float weight) {
  parts_.push_back({lexicon, kPull * weight, std::vector<std::atomic<Known>>(lexicon.size())});
}

// A sweep takes off at least 1 / (1 + Σ β) of the error, and most of it falls much faster.
std::size_t LexiconGraph::sweeps() const {
  constexpr float kSweepsPerPull = 1.75F;
  constexpr float kMostSweeps = 100;
  float pull = 1;
  for (const Part& part : parts_) pull += part.pull;
  return static_cast<std::size_t>(std::ceil(std::min(kSweepsPerPull * pull, kMostSweeps)));
}

std::size_t LexiconGraph::bytes() const {
  std::size_t nodes = 0;
  for (const Part& part : parts_) nodes += part.known.size();
  return nodes * sizeof(Known);
}

bool LexiconGraph::knows(std::uint32_t word) const {
  const std::string_view lemma = words_.lemma_of(WordId{word});
  return std::ranges::any_of(parts_, [&](const Part& part) { return part.lexicon.find(lemma).has_value(); });
}

LexiconGraph::Known LexiconGraph::known(const Part& part, std::uint32_t node) const {
  Known known = part.known[node].load(std::memory_order_relaxed);
  if (known.word_plus_two != 0) return known;
  const std::optional<WordId> found = words_.find(part.lexicon.lemma(node));
  const WordFrequency frequency = found ? words_.frequency_of(*found) : WordFrequency();
  known = {raw(found.value_or(kNo<WordId>)) + 2,
           static_cast<std::uint32_t>(std::min<std::uint64_t>(frequency.count, Known::kMostCount)),
           static_cast<std::uint8_t>(frequency.as_name * Known::kAlwaysName)};
  part.known[node].store(known, std::memory_order_relaxed);
  return known;
}

// Rounded as a Known is, which spares reading the word's forms a second time.
std::optional<WordFrequency> LexiconGraph::frequency_of(std::string_view lemma) const {
  for (const Part& part : parts_) {
    if (const auto node = part.lexicon.find(lemma)) return known(part, *node).frequency();
  }
  return std::nullopt;
}

template <class Visit>
void LexiconGraph::for_each_edge(const Part& part, Lexicon::Edges edges, Visit visit) const {
  for (const Lexicon::Edge edge : edges) {
    const Known far = known(part, edge.node);
    if (far.count == 0) continue;
    const std::uint32_t word = far.word_plus_two - 2;
    if (const auto degree = vectors_.degree_of(word)) {
      visit(word, edge.weight, End(far.frequency(), part.lexicon.edges(edge.node).size()), *degree);
    }
  }
}

Pulls LexiconGraph::pulls(std::uint32_t word) const {
  const std::string_view lemma = words_.lemma_of(WordId{word});
  const std::optional<WordFrequency> frequency = frequency_of(lemma);
  return frequency ? pulls(lemma, *frequency, vectors_.observed(word)) : Pulls();
}

Pulls LexiconGraph::pulls(std::string_view lemma, WordFrequency frequency, std::span<const float> observed) const {
  Pulls pulls;
  for (const Part& part : parts_) {
    const auto node = part.lexicon.find(lemma);
    if (!node) continue;
    const End own(frequency, part.lexicon.edges(*node).size());
    const std::size_t first = pulls.edges.size();
    float total = 0;
    for_each_edge(part, part.lexicon.edges(*node), [&](std::uint32_t neighbour, float weight, const End& far, float) {
      // Agreement both shares the pull out among a word's senses, and weakens it where no sense is borne out.
      const float agreement = own.agreement(far, vectors_.dot_observed(observed, neighbour));
      const float share = weight * far.trust() * agreement;
      pulls.edges.push_back({neighbour, share * agreement * own.parity(far)});
      total += share;
    });
    for (Pull& edge : std::span(pulls.edges).subspan(first)) edge.weight *= part.pull / total;
    // The least of the lexicons' totals overstates an edge's share, which is the safe side.
    if (total > 0) pulls.degree = first == 0 ? total : std::min(pulls.degree, total);
  }
  return pulls;
}

std::vector<Pull> LexiconGraph::dependents(std::uint32_t word) const {
  const std::string_view lemma = words_.lemma_of(WordId{word});
  const WordFrequency frequency = frequency_of(lemma).value_or(WordFrequency());
  std::vector<Pull> edges;
  for (const Part& part : parts_) {
    const auto node = part.lexicon.find(lemma);
    if (!node) continue;
    const End own(frequency, part.lexicon.edges(*node).size());
    for_each_edge(part, part.lexicon.dependents(*node),
                  [&](std::uint32_t dependent, float weight, const End& far, float degree) {
                    // A word that has gone had some pull, which its counts no longer tell.
                    const float share = degree > weight * own.trust() ? weight * own.trust() / degree : 1;
                    const float most = part.pull * (frequency.count == 0 ? 1 : share * far.parity(own));
                    edges.push_back({dependent, most / (1 + most)});
                  });
  }
  return edges;
}

}  // namespace freshet
