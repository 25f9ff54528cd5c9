#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/store/occurrences.hpp"

namespace freshet {

/// Some occurrences, each as a line of the content words around it. Any choice of its lines has a vector in the space
/// `dense`, with no training: those of a phrase, of one sense, of one spelling or of one field.
class Concordance {
 public:
  struct Line {
    /// With kNo<WordId> in the middle, for what occurs there.
    std::span<const WordId> words;
    std::size_t centre;
  };

  /// The state outlives this.
  explicit Concordance(const State& state);

  /// The forms that add() can use on each side of an occurrence.
  std::size_t reach() const;

  /// What occurs is `length` forms from the centre on.
  void add(const Occurrence& occurrence, std::size_t length = 1);

  std::uint32_t size() const { return static_cast<std::uint32_t>(lines_.size()); }
  Line line(std::uint32_t number) const;

  /// The unit vector that a word would have if these lines were its occurrences. It has Views::width() components,
  /// which are zero if the lines have no word.
  std::vector<float> vector(std::span<const std::uint32_t> lines) const;
  /// Of all its lines.
  std::vector<float> vector() const;

 private:
  struct Extent {
    ArticleId article;
    std::uint32_t begin;
    std::uint32_t centre;
    std::uint32_t end;
  };

  /// Appends the words of the forms, which lead away from an occurrence, as far as the store's window goes.
  template <class Iterator>
  void add_side(Iterator form, Iterator end);

  const State* state_;
  const FormTable* forms_;
  std::vector<WordId> words_;
  std::vector<Extent> lines_;
};

}  // namespace freshet
