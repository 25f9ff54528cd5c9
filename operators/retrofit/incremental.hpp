#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "operators/retrofit/worklist.hpp"

namespace freshet {

/// An edge, by its far end.
struct Pull {
  std::uint32_t node;
  float weight;
};

/// The neighbours of a node that have vectors, each with its β; α is 1.
struct Pulls {
  std::vector<Pull> edges;
  /// What an edge's raw weight is divided by. Kept with the node's vector, for RetrofitGraph::dependents().
  float degree = 0;

  /// α / (α + Σ β)
  float own_share() const {
    float total = 1;
    for (const Pull& edge : edges) total += edge.weight;
    return 1 / total;
  }
};

/// A graph whose edges are found as they are needed.
class RetrofitGraph {
 public:
  virtual ~RetrofitGraph() = default;

  virtual Pulls pulls(std::uint32_t node) const = 0;
  /// The nodes that this one pulls on, each with at least the share of this one's moves that it follows.
  virtual std::vector<Pull> dependents(std::uint32_t node) const = 0;
};

/// The observed vectors q̂ of a graph's nodes, and their retrofitted vectors q.
class RetrofitVectors {
 public:
  virtual ~RetrofitVectors() = default;

  virtual std::size_t width() const = 0;
  virtual bool has(std::uint32_t node) const = 0;
  /// sum += weight × the vector
  virtual void add_observed(std::uint32_t node, float weight, std::span<float> sum) const = 0;
  virtual void add_current(std::uint32_t node, float weight, std::span<float> sum) const = 0;
  virtual void set_current(std::uint32_t node, std::span<const float> vector, float degree) = 0;
};

/// Keeps q = (q̂ + Σ β q′) / (1 + Σ β) as vectors and edges change. Updating a node raises the residuals of its
/// dependents by as much as it could move them, and only those that pass the tolerance are updated in turn.
class IncrementalRetrofit {
 public:
  IncrementalRetrofit(const RetrofitGraph& graph, RetrofitVectors& vectors, Worklist& worklist, float tolerance)
      : graph_(&graph), vectors_(&vectors), worklist_(&worklist), tolerance_(tolerance) {}

  /// For a node whose observed vector or edges have changed. Returns the edges that it read.
  std::size_t update(std::uint32_t node);
  /// For a node whose q has moved that far without update(), or has come or gone.
  void disturb(std::uint32_t node, float distance);
  /// Updates queued nodes until none is left or it has read that many edges.
  void relax(std::size_t edges);

 private:
  const RetrofitGraph* graph_;
  RetrofitVectors* vectors_;
  Worklist* worklist_;
  float tolerance_;
};

}  // namespace freshet
