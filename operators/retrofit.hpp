#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <vector>

#include "operators/algebra/arena.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/matrix.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// The equations of Faruqui et al. for any graph, q = (α q̂ + Σ β q′) / (α + Σ β), divided through.
struct RetrofitSystem {
  /// For each node, α / (α + Σ β).
  std::span<const float> own;
  /// For each node, its neighbours with their β / (α + Σ β).
  SparseMatrix pulls;
};

/// Updates the nodes [begin, end) once, from the vectors `from` into `to`. Matrices are padded(). If the two are one
/// matrix this is the paper's sweep; if not, no node depends on the order, and ranges may run in parallel.
template <class T>
void retrofit_sweep(const RetrofitSystem& system, Matrix<const T> observed, Matrix<const T> from, Matrix<T> to,
                    std::size_t begin, std::size_t end) {
  std::vector<float> sum(observed.columns);
  for (std::size_t node = begin; node < end; ++node) {
    std::ranges::fill(sum, 0.0F);
    add_scaled(observed.row(node), system.own[node], sum);
    add_rows(system.pulls.row(node), from, sum);
    scale(sum, 1, to.row(node));
  }
}

/// Nodes that wait for an update, first come first served, and how far each other node has been pushed.
class Worklist {
 public:
  /// Queues the node once its residual has passed the tolerance.
  void raise(std::uint32_t node, float amount, float tolerance) {
    float& residual = residuals_[node];
    if (residual == kQueued || (residual += amount) <= tolerance) return;
    residual = kQueued;
    queue_.push_back(node);
  }
  void add(std::uint32_t node) { raise(node, 1, 0); }

  std::uint32_t take() {
    const std::uint32_t node = queue_.front();
    queue_.pop_front();
    residuals_.erase(node);
    ++taken_;
    return node;
  }

  const std::deque<std::uint32_t>& queue() const { return queue_; }
  /// How many nodes have ever left the queue.
  std::uint64_t taken() const { return taken_; }

 private:
  static constexpr float kQueued = std::numeric_limits<float>::infinity();

  boost::unordered_flat_map<std::uint32_t, float> residuals_;  // A hub may push millions.
  std::deque<std::uint32_t> queue_;
  std::uint64_t taken_ = 0;
};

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

/// What a retrofitted vector keeps besides its direction.
struct RetrofitOutcome {
  float length;
  float degree;
};

/// With a row for each node.
struct RetrofitMatrices {
  Matrix<const Half> observed;
  Matrix<Half> units;  ///< Gets the results, at unit length.
  std::span<RetrofitOutcome> outcomes;
};

/// Retrofits all nodes at once, so that no result depends on their order. They include all that the graph names.
/// Takes at least two sweeps.
void retrofit_all(const RetrofitGraph& graph, const NodeIndex& nodes, std::size_t sweeps, RetrofitMatrices vectors,
                  Arena& arena, const Parallel& parallel);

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
  /// About how far the current vector is from the one that was set, for the way in which it is kept.
  virtual float rounding(std::uint32_t /*node*/) const { return 0; }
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
  /// How many vectors it has set.
  std::size_t updates() const { return updates_; }

 private:
  const RetrofitGraph* graph_;
  RetrofitVectors* vectors_;
  Worklist* worklist_;
  float tolerance_;
  std::size_t updates_ = 0;
};

}  // namespace freshet
