#pragma once

#include <functional>

#include "operators/primitives/ids.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// The undirected link graph, in which the mean of an article's neighbours pulls at half the weight of its own vector.
struct ArticleGraph final : RetrofitGraph {
  static constexpr float kPull = 0.5F;
  /// Each leaves at most a third of the error.
  static constexpr std::size_t kSweeps = 5;

  Pulls pulls(std::uint32_t article) const override {
    const std::vector<ArticleId> neighbours = neighbours_of(ArticleId{article});
    Pulls found{.degree = static_cast<float>(neighbours.size())};
    found.edges.reserve(neighbours.size());
    for (const ArticleId neighbour : neighbours) found.edges.push_back({raw(neighbour), kPull / found.degree});
    return found;
  }

  std::vector<Pull> dependents(std::uint32_t article) const override {
    std::vector<Pull> edges;
    for (const ArticleId neighbour : neighbours_of(ArticleId{article})) {
      edges.push_back({raw(neighbour), sensitivity(raw(neighbour))});
    }
    return edges;
  }

  /// The share of one neighbour's moves that the article follows.
  float sensitivity(std::uint32_t article) const { return kPull / (1 + kPull) / std::max(degree_of(article), 1.0F); }

  std::function<std::vector<ArticleId>(ArticleId)> neighbours_of;
  /// An article's last Pulls::degree, or 0.
  std::function<float(std::uint32_t)> degree_of;
};

}  // namespace freshet
