#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pipelines/export/word_vectors.hpp"

namespace freshet::vectors {

/// A lexicon as lists of a head word and its neighbours.
using WordLists = std::vector<std::vector<std::string>>;

/// From any sources of lexicons::read_word_lists().
std::vector<WordLists> read_lists(std::span<const std::string> sources);

/// For each row, the distinct rows that pull on it.
using Neighbours = std::vector<std::vector<std::uint32_t>>;

/// The union of some lexicons, among the words that have vectors. A lexicon's word stands for the row that is spelt
/// as it is, or else for the one in lower case. If a lexicon has several lines for a word the last one wins, as in
/// the program of Faruqui et al.
Neighbours find_neighbours(std::span<const WordLists> lexicons, std::span<const std::string> words);

/// The defaults are those of Faruqui et al.
struct RetrofitOptions {
  double alpha = 1;  ///< The weight of a word's own vector.
  double beta = 1;   ///< The weight of the mean of its neighbours'.
  std::uint64_t sweeps = 10;
};

/// Scales the vectors to length 1, and then sweeps over them in order and in place.
void retrofit(WordVectors& vectors, const Neighbours& neighbours, const RetrofitOptions& options);

}  // namespace freshet::vectors
