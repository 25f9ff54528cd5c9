#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <span>

#include "engine/store/state.hpp"
#include "operators/algebra/matrix.hpp"

namespace freshet {

/// Makes articles' vectors: the TF-IDF-weighted sums of their words'. Safe to use from any thread.
class ArticleEmbedder {
 public:
  /// `vectors` has a row for each of the words. It and the state must outlive this.
  ArticleEmbedder(const State& state, std::span<const std::uint32_t> words, Matrix<const Half> vectors);

  /// A unit vector, or zero, for each text.
  OwnedMatrix<float> embed(std::span<const TextId> texts) const;

 private:
  struct Word {
    std::uint32_t row;
    float idf;
  };

  const Texts* texts_;
  Matrix<const Half> vectors_;
  boost::unordered_flat_map<std::uint32_t, Word> words_;
};

}  // namespace freshet
