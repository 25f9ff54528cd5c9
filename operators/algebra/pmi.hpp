#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/algebra/matrix.hpp"

namespace freshet {

/// Moves counters, which are below 2³¹, into a row of floats and leaves zeros.
void take_counters(std::span<std::uint32_t> counters, std::span<float> row);

/// One over each slot's smoothed share of the totals.
std::vector<float> slot_scales_of(std::span<const std::uint64_t> totals);

/// Appends a row's positive pointwise mutual information, at unit length, as a sparse row.
void append_positive_pmi(std::span<const float> row, std::span<const float> slot_scales, OwnedSparseMatrix& rows);
/// The same for counters, which are below 2³¹. It leaves zeros.
void take_positive_pmi(std::span<std::uint32_t> counters, std::span<const float> slot_scales, OwnedSparseMatrix& rows);

}  // namespace freshet
