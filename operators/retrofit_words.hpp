#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "operators/language/lexicon.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// How often the corpus has a word or a phrase.
struct WordFrequency {
  std::uint64_t count = 0;
  /// The share of those occurrences that are written as a name.
  float as_name = 0;
};

/// Lexicons as a graph over the words that have vectors. In each, a word's neighbours together pull at up to kPull
/// times the weight of its own vector, times the lexicon's weight. An edge has its full share of that only if the
/// corpus bears it out, and its two ends are about as common and as general. Safe to use from any thread.
class LexiconGraph final : public RetrofitGraph {
 public:
  static constexpr float kPull = 3.5F;

  /// What it needs to know of the corpus's words.
  struct Words {
    std::function<std::string_view(WordId)> lemma_of;
    std::function<std::optional<WordId>(std::string_view lemma)> find;
    std::function<WordFrequency(WordId)> frequency_of;
  };

  /// What it needs to know of their vectors.
  struct Vectors {
    /// A word's last Pulls::degree, or 0; none if it has no vector.
    std::function<std::optional<float>(std::uint32_t word)> degree_of;
    /// Its unit vector from the corpus alone, and the product of that with another.
    std::function<std::vector<float>(std::uint32_t word)> observed;
    std::function<float(std::span<const float> other, std::uint32_t word)> dot_observed;
  };

  LexiconGraph(Words words, Vectors vectors) : words_(std::move(words)), vectors_(std::move(vectors)) {}
  void add(const Lexicon& lexicon, float weight);

  /// How many solve it: 8 for one lexicon of weight 1, and more for a harder pull.
  std::size_t sweeps() const;
  std::size_t bytes() const;
  bool knows(std::uint32_t word) const;
  Pulls pulls(std::uint32_t word) const override;
  /// On something that is no node, as a phrase is: `lemma` names it in the lexicons, and `observed` is its unit vector.
  Pulls pulls(std::string_view lemma, WordFrequency frequency, std::span<const float> observed) const;
  std::vector<Pull> dependents(std::uint32_t word) const override;

 private:
  // What the corpus has for a node of a lexicon. All zeros until it is looked up.
  struct alignas(std::uint64_t) Known {
    static constexpr std::uint32_t kMostCount = (1U << 24) - 1;
    static constexpr float kAlwaysName = 255;

    WordFrequency frequency() const { return {count, static_cast<float>(as_name) / kAlwaysName}; }

    std::uint32_t word_plus_two;
    std::uint32_t count : 24;
    std::uint32_t as_name : 8;
  };

  struct Part {
    Lexicon lexicon;
    float pull;
    mutable std::vector<std::atomic<Known>> known;
  };

  struct End;

  Known known(const Part& part, std::uint32_t node) const;
  /// None if no lexicon has it.
  std::optional<WordFrequency> frequency_of(std::string_view lemma) const;
  /// Calls visit(word, weight, far end, degree) for the edges whose far end has a vector.
  template <class Visit>
  void for_each_edge(const Part& part, Lexicon::Edges edges, Visit visit) const;

  Words words_;
  Vectors vectors_;
  std::vector<Part> parts_;
};

}  // namespace freshet
