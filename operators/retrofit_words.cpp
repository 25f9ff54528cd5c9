#include "operators/retrofit_words.hpp"

#include <algorithm>
#include <cmath>

namespace freshet {

void LexiconGraph::add(const Lexicon& lexicon, float weight) {
  parts_.push_back({lexicon, kPull * weight, std::vector<std::atomic<Known>>(lexicon.size())});
}

// A sweep takes off at least 1 / (1 + Σ β) of the error, and most of it falls much faster.
std::size_t LexiconGraph::sweeps() const {
  constexpr float kSweepsPerPull = 2.25F;
  constexpr float kMostSweeps = 100;
  float pull = 1;
  for (const Part& part : parts_) pull += part.pull;
  return static_cast<std::size_t>(std::ceil(std::min(kSweepsPerPull * pull, kMostSweeps)));
}

bool LexiconGraph::knows(std::uint32_t word) const {
  const std::string_view lemma = words_.lemma_of(WordId{word});
  return std::ranges::any_of(parts_, [&](const Part& part) { return part.lexicon.find(lemma).has_value(); });
}

template <class Visit>
void LexiconGraph::for_each_edge(const Part& part, Lexicon::Edges edges, Visit visit) const {
  for (const Lexicon::Edge edge : edges) {
    Known known = part.known[edge.node].load(std::memory_order_relaxed);
    if (known.word_plus_two == 0) {
      const WordId found = words_.find(part.lexicon.lemma(edge.node)).value_or(kNo<WordId>);
      known = {raw(found) + 2, trust_in(found)};
      part.known[edge.node].store(known, std::memory_order_relaxed);
    }
    if (known.trust == 0) continue;
    const std::uint32_t word = known.word_plus_two - 2;
    if (const auto degree = words_.degree_of(word)) visit(word, edge.weight, known.trust, *degree);
  }
}

// A rare word's vector is noisy, and often that of a name, so it pulls less.
float LexiconGraph::trust_in(WordId word) const {
  constexpr float kHalfTrustedCount = 100;
  const auto count = static_cast<float>(words_.count_of(word));
  return count / (count + kHalfTrustedCount);
}

Pulls LexiconGraph::pulls(std::uint32_t word) const {
  const std::string_view lemma = words_.lemma_of(WordId{word});
  Pulls pulls;
  for (const Part& part : parts_) {
    const auto node = part.lexicon.find(lemma);
    if (!node) continue;
    const std::size_t first = pulls.edges.size();
    float total = 0;
    for_each_edge(part, part.lexicon.edges(*node), [&](std::uint32_t neighbour, float weight, float trust, float) {
      pulls.edges.push_back({neighbour, weight * trust});
      total += weight * trust;
    });
    for (Pull& edge : std::span(pulls.edges).subspan(first)) edge.weight *= part.pull / total;
    // The least of the lexicons' totals overstates an edge's share, which is the safe side.
    if (total > 0) pulls.degree = first == 0 ? total : std::min(pulls.degree, total);
  }
  return pulls;
}

std::vector<Pull> LexiconGraph::dependents(std::uint32_t word) const {
  const std::string_view lemma = words_.lemma_of(WordId{word});
  const float trust = trust_in(WordId{word});
  std::vector<Pull> edges;
  for (const Part& part : parts_) {
    const auto node = part.lexicon.find(lemma);
    if (!node) continue;
    for_each_edge(part, part.lexicon.dependents(*node),
                  [&](std::uint32_t dependent, float weight, float, float degree) {
                    const float share = degree > weight * trust ? weight * trust / degree : 1;
                    edges.push_back({dependent, part.pull / (1 + part.pull) * share});
                  });
  }
  return edges;
}

}  // namespace freshet
