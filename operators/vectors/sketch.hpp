#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "operators/vectors/matrix.hpp"

namespace freshet {

// A vector's sketch is one bit for each component: whether it lies above the centre's. The share of bits in which two
// sketches differ estimates the angle between their vectors, from a sixteenth of the bytes.

constexpr std::size_t sketch_words(std::size_t components) { return (components + 63) / 64; }

/// The vector is padded().
void make_sketch(std::span<const Half> vector, std::span<const float> centre, std::span<std::uint64_t> sketch);

/// For each sketch, the number of bits in which it differs from the query.
void sketch_distances(std::span<const std::uint64_t> query, std::span<const std::uint64_t> sketches,
                      std::span<std::uint16_t> distances);

/// The first place from `from` on whose distance is at most `most`, or else the size.
std::size_t next_within(std::span<const std::uint16_t> distances, std::size_t from, std::uint16_t most);

}  // namespace freshet
