#pragma once

#include <cstdint>
#include <span>

#include "engine/store/state.hpp"
#include "operators/vectors/basis.hpp"

namespace freshet {

inline constexpr std::uint64_t kAllOccurrences = ~std::uint64_t{0};

/// The words' random-index rows, summed from about `occurrences` of each and weighted by positive PMI.
OwnedSparseMatrix weighted_rows(const State& state, std::span<const std::uint32_t> words,
                                std::span<const float> slot_scales, std::uint64_t occurrences = kAllOccurrences);

/// The words' unit vectors in the basis of the state's views.
OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words);

}  // namespace freshet
