#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/query/nearest.hpp"
#include "engine/store/state.hpp"

namespace freshet {

/// One WordSpace of one epoch: what Snapshot needs for similarity, neighbours, analogies and vectors.
class WordModel {
 public:
  virtual ~WordModel() = default;

  /// Of a text's terms, or of one word as a term of count 1. Words without a vector add nothing.
  virtual std::vector<float> vector(std::span<const Term> terms) const = 0;
  /// The cosine of the two vectors, unless the space has a better way.
  virtual float similarity(std::span<const Term> a, std::span<const Term> b) const;
  /// The words nearest to a unit vector of this space.
  virtual std::vector<Match> nearest(std::span<const float> query, const Search& search) const = 0;
};

/// 0 if either is zero.
float cosine_of(std::span<const float> a, std::span<const float> b);

/// The state must outlive it. Throws UsageError for a space that the store lacks.
std::unique_ptr<WordModel> word_model(const State& state, WordSpace space);

}  // namespace freshet
