#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "operators/bytes.hpp"

namespace freshet {

/// A weighted, directed graph over lemmas, whose nodes are numbered from 0. A view of compiled tables.
class Lexicon {
 public:
  struct Edge {
    std::uint32_t node;
    float weight;
  };

  /// `compiled` is aligned to 8 bytes and outlives this. Takes constant time.
  explicit Lexicon(Bytes compiled);

  std::uint32_t size() const;
  std::optional<std::uint32_t> find(std::string_view lemma) const;
  std::string_view lemma(std::uint32_t node) const;

  /// The nodes that pull on this one.
  std::span<const Edge> edges(std::uint32_t node) const;
  /// The nodes that this one pulls on, each with the weight of that edge.
  std::span<const Edge> dependents(std::uint32_t node) const;
};

}  // namespace freshet
