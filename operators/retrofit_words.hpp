#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "operators/language/lexicon.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// Lexicons as a graph over the words that have vectors. In each, the weighted mean of a word's
/// neighbours pulls at kPull times the weight of its own vector, times the lexicon's weight. Safe to use from any
/// thread.
class LexiconGraph final : public RetrofitGraph {
 public:
  static constexpr float kPull = 2.5F;

  /// What it needs to know of the corpus's words.
  struct Words {
    std::function<std::string_view(WordId)> lemma_of;
    std::function<std::optional<WordId>(std::string_view lemma)> find;
    std::function<std::uint64_t(WordId)> count_of;
    /// A word's last Pulls::degree, or 0; none if it has no vector.
    std::function<std::optional<float>(std::uint32_t)> degree_of;
  };

  explicit LexiconGraph(Words words) : words_(std::move(words)) {}
  void add(const Lexicon& lexicon, float weight);

  /// How many solve it: 8 for one lexicon of weight 1, and more for a harder pull.
  std::size_t sweeps() const;
  bool knows(std::uint32_t word) const;
  Pulls pulls(std::uint32_t word) const override;
  std::vector<Pull> dependents(std::uint32_t word) const override;

 private:
  // What the corpus has for a node of a lexicon. All zeros until it is looked up.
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

  Words words_;
  std::vector<Part> parts_;
};

}  // namespace freshet
