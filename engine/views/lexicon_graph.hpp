#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "engine/store/state.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// The attached lexicons as a graph over the words that have vectors. In each, the weighted mean of a word's
/// neighbours pulls at kPull times the weight of its own vector, times the lexicon's weight. Safe to use from any
/// thread.
class LexiconGraph final : public RetrofitGraph {
 public:
  static constexpr float kPull = 2.5F;

  /// A word's last Pulls::degree, or 0; none if it has no vector.
  using DegreeOf = std::function<std::optional<float>(std::uint32_t)>;

  LexiconGraph(const State& state, DegreeOf degree_of);

  /// How many solve it: 8 for one lexicon of weight 1, and more for a harder pull.
  std::size_t sweeps() const;
  bool knows(std::uint32_t word) const;
  Pulls pulls(std::uint32_t word) const override;
  std::vector<Pull> dependents(std::uint32_t word) const override;

 private:
  // What the store has for a node of a lexicon. All zeros until it is looked up.
  struct alignas(std::uint64_t) Known {
    std::uint32_t word_plus_two;
    float trust;
  };

  struct Part {
    Lexicon lexicon;
    float pull;
    mutable std::vector<std::atomic<Known>> known;
  };

  /// Calls visit(word, weight, trust, degree) for the edges whose far end has a vector.
  template <class Visit>
  void for_each_edge(const Part& part, Lexicon::Edges edges, Visit visit) const;
  float trust_in(WordId word) const;

  const Catalogue* catalogue_;
  Dictionary<WordId> lemmas_;
  DegreeOf degree_of_;
  std::vector<Part> parts_;
};

}  // namespace freshet
