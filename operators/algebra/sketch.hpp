#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "operators/algebra/matrix.hpp"

namespace freshet {

// A vector's sketch is one bit for each component: whether it lies above the centre's. The share of bits in which two
// sketches differ estimates the angle between their vectors.

constexpr std::size_t sketch_words(std::size_t components) { return (components + 63) / 64; }

/// The vector is padded().
void make_sketch(std::span<const float> vector, std::span<const float> centre, std::span<std::uint64_t> sketch);

/// 64 components of a query: its sketch, and the two bits of each one's weight.
struct ProbeWord {
  std::uint64_t above = 0;
  std::uint64_t ones = 0;
  std::uint64_t twos = 0;
};

/// A query's sketch, with a weight from 0 to 3 for how far each component lies from the centre's. A neighbour seldom
/// differs in a far one, so the weights take a third off the noise of the estimate.
std::vector<ProbeWord> make_probe(std::span<const float> query, std::span<const float> centre);

/// For each sketch, the sum of the weights of the bits in which it differs from the probe.
void sketch_distances(std::span<const ProbeWord> probe, std::span<const std::uint64_t> sketches,
                      std::span<std::uint16_t> distances);

/// The first place from `from` on whose distance is at most `most`, or else the size.
std::size_t next_within(std::span<const std::uint16_t> distances, std::size_t from, std::uint16_t most);

}  // namespace freshet
