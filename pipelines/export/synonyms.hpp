#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/store/state.hpp"
#include "pipelines/export/output_file.hpp"

namespace freshet::exports {

/// Far more neighbours than any word has synonyms.
inline constexpr std::size_t kMaxNearest = 100;

struct SynonymOptions {
  WordSpace space = WordSpace::kRetrofit;  ///< Or kDense.
  std::size_t nearest = 5;                 ///< Each of two synonyms is among this many neighbours of the other.
  double min_score = 0.7;
  std::vector<std::string> blocked;
};

/// Writes a line "a, b" in Solr's format for each two words that are mutual neighbours, unless they are antonyms or
/// one is offensive. Longer lines would equate words that only share a neighbour. Returns the number of lines.
std::size_t write_synonyms(const State& state, vectors::OutputFile& file, const SynonymOptions& options);

}  // namespace freshet::exports
