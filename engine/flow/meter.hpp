#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>

#include "freshet/statistics.hpp"

namespace freshet {

/// The statistics of one stage. Safe to use from any thread.
class Meter {
 public:
  Meter(std::string name, std::string unit) : name_(std::move(name)), unit_(std::move(unit)) {}

  /// Does some of the stage's work.
  template <class Work>
  void measure(Work work) {
    const auto start = std::chrono::steady_clock::now();
    ++backlog;
    work();
    --backlog;
    busy_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  StageStatistics read() const { return {name_, unit_, {}, items, busy_seconds_, backlog}; }

  std::atomic<std::uint64_t> items = 0;
  /// The messages in hand, and those that are known to wait.
  std::atomic<std::uint64_t> backlog = 0;

 private:
  std::string name_;
  std::string unit_;
  std::atomic<double> busy_seconds_ = 0;
};

/// An amount in flight. An ordinary thread waits for it to fall, so that no worker ever has to.
class Gauge {
 public:
  void add(std::int64_t amount) {
    const std::lock_guard lock(mutex_);
    level_ += amount;
    if (amount < 0) fallen_.notify_all();
  }

  void wait_until_below(std::uint64_t limit) {
    std::unique_lock lock(mutex_);
    fallen_.wait(lock, [&] { return released_ || level_ < limit; });
  }

  /// Nobody waits any more, since what is in flight will never arrive.
  void release() {
    const std::lock_guard lock(mutex_);
    released_ = true;
    fallen_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable fallen_;
  std::uint64_t level_ = 0;
  bool released_ = false;
};

}  // namespace freshet
