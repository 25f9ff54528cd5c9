#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "engine/flow/engine.hpp"

namespace freshet {

/// The statistics of one stage. Safe to use from any thread.
class Meter {
 public:
  explicit Meter(StageStatistics description) : description_(std::move(description)) {}

  /// A message is on its way to the stage.
  void expect() { ++backlog_; }

  /// Does an expected message's work, which returns its number of items.
  template <class Work>
  void measure(Work work) {
    const auto start = std::chrono::steady_clock::now();
    items_ += work();
    busy_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    --backlog_;
  }

  StageStatistics read() const {
    return {description_.name, description_.unit, description_.after, items_, busy_seconds_, backlog_};
  }

 private:
  StageStatistics description_;
  std::atomic<std::uint64_t> items_ = 0;
  std::atomic<double> busy_seconds_ = 0;
  std::atomic<std::uint64_t> backlog_ = 0;
};

}  // namespace freshet
