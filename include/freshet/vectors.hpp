#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/answers.hpp"
#include "freshet/errors.hpp"
#include "freshet/queries.hpp"

// Word vectors from any program, with no store. Here a path may be "-", and what is read may be compressed.

namespace freshet {

enum class VectorFormat {
  kText,    ///< word2vec's and fastText's: a line "ROWS DIMENSIONS", then a word and its numbers on each line.
  kBinary,  ///< word2vec's: that header, then for each row a word, a space and little-endian 32-bit floats.
  kGlove,   ///< kText without its header.
  kNpy,     ///< NumPy's array, which is only written. The labels of `a.npy` go to `a.labels.txt`, one a line.
};

/// Words and their vectors, in memory.
struct KeyedVectors {
  std::vector<std::string> words;
  std::size_t dimensions = 0;
  std::vector<float> values;  ///< A row for each word.

  std::span<float> row(std::size_t i) { return std::span(values).subspan(i * dimensions, dimensions); }
  std::span<const float> row(std::size_t i) const { return std::span(values).subspan(i * dimensions, dimensions); }
};

/// Tells the format by content. Throws InputError.
KeyedVectors read_vectors(const std::string& path);

/// The word is taken in another letter case if it is not there as written. Of the query, `count` and `blocked` apply.
/// Throws NotFound.
std::vector<ScoredWord> neighbors(const KeyedVectors& vectors, std::string_view word, const WordQuery& query = {});

/// The defaults are those of Faruqui et al.
struct RetrofitOptions {
  double alpha = 1;           ///< The weight of a word's own vector.
  double beta = 1;            ///< The weight of the mean of its neighbours'.
  std::uint64_t sweeps = 10;  ///< At most 1,000.
  /// Of the output. If absent, that of its extension, or else that of the input.
  std::optional<VectorFormat> format;
};

struct RetrofitReport {
  std::uint64_t words = 0;
  std::uint64_t moved = 0;  ///< The words that have a neighbour.
  std::uint64_t edges = 0;
};

/// Scales a file's vectors to length 1, and draws them toward their neighbours in the lexicons, which are any sources
/// of Writer::add_lexicon(). Throws InputError, or Error if it cannot write; either leaves the output as it was.
RetrofitReport retrofit_file(const std::string& input, const std::vector<std::string>& lexicons,
                             const std::string& output, const RetrofitOptions& options = {});

}  // namespace freshet
