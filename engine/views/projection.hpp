#pragma once

#include <cstdint>
#include <span>

#include "engine/store/state.hpp"
#include "operators/word_vectors.hpp"

namespace freshet {

/// The words' random-index rows, weighted by positive PMI. A frequent word's is summed from an even sample, or from its
/// first `limit` occurrences.
OwnedSparseMatrix weighted_rows(const State& state, std::span<const std::uint32_t> words,
                                std::span<const float> slot_scales, std::uint64_t limit = kAllOccurrences);

/// The words' unit vectors in the basis of the state's views.
OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words);

}  // namespace freshet
