#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace freshet {

/// A word, an article or a row, by its number.
struct Match {
  std::uint32_t id;
  float score;
};

/// Keeps the best of the matches that it is offered. On a tie the lower id wins.
class Top {
 public:
  explicit Top(std::size_t count) : count_(count) {}

  /// A score below this cannot enter.
  float bar() const {
    return heap_.size() < count_ || heap_.empty() ? -std::numeric_limits<float>::infinity() : heap_.front().score;
  }

  void offer(Match match) {
    if (heap_.size() == count_) {
      if (count_ == 0 || !better(match, heap_.front())) return;
      std::pop_heap(heap_.begin(), heap_.end(), better);
      heap_.pop_back();
    }
    heap_.push_back(match);
    std::push_heap(heap_.begin(), heap_.end(), better);
  }

  /// Best first.
  std::vector<Match> take() && {
    std::sort_heap(heap_.begin(), heap_.end(), better);
    return std::move(heap_);
  }

 private:
  static bool better(const Match& a, const Match& b) { return a.score != b.score ? a.score > b.score : a.id < b.id; }

  std::size_t count_;
  std::vector<Match> heap_;
};

}  // namespace freshet
