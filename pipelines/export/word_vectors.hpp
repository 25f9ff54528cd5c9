#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/answers.hpp"
#include "freshet/queries.hpp"

namespace freshet::vectors {

/// Words and their vectors, in memory and in the order of a file.
struct WordVectors {
  std::vector<std::string> words;
  std::size_t dimensions = 0;
  std::vector<float> values;  ///< A row for each word.

  std::span<float> row(std::size_t i) { return std::span(values).subspan(i * dimensions, dimensions); }
  std::span<const float> row(std::size_t i) const { return std::span(values).subspan(i * dimensions, dimensions); }

  /// Scales every row to length 1, or leaves it zero.
  void normalize_rows();
};

/// Of the words that `admits`, those with the greatest cosine to `direction`, best first.
std::vector<ScoredWord> nearest(const WordVectors& vectors, std::span<const float> direction, std::size_t count,
                                const std::function<bool(const std::string&)>& admits);

/// The words nearest to `word`, which is taken in another letter case if it is not there as written. Of the query,
/// `count` and `blocked` apply. Throws NotFound.
std::vector<ScoredWord> neighbors(const WordVectors& vectors, std::string_view word, const WordQuery& query);

/// Of two vectors of any length. 0 if either is zero.
float cosine(std::span<const float> a, std::span<const float> b);

}  // namespace freshet::vectors
