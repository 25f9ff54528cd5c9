#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <unordered_map>
#include <vector>

namespace freshet {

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

  std::unordered_map<std::uint32_t, float> residuals_;
  std::deque<std::uint32_t> queue_;
  std::uint64_t taken_ = 0;
};

}  // namespace freshet
