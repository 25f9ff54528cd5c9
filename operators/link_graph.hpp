#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "operators/primitives/ids.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// A directed graph, as the articles at the far ends of each article's edges: distinct, and in order.
struct Adjacency {
  std::function<std::vector<ArticleId>(ArticleId)> targets;
  std::function<std::vector<ArticleId>(ArticleId)> sources;
};

struct EdgeChanges {
  std::int64_t gained = 0;          ///< Distinct directed edges, less those lost.
  std::vector<ArticleId> relinked;  ///< Both ends of each, distinct and in order.
};

/// Compares two graphs that differ only in edges out of `sources` or into `targets`, which are distinct and in order.
EdgeChanges compare_edges(const Adjacency& was, const Adjacency& is, std::span<const ArticleId> sources,
                          std::span<const ArticleId> targets, const Parallel& parallel);

}  // namespace freshet
