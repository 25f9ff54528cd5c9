#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace freshet {

/// An amount in flight. An ordinary thread waits for it to fall, so that no worker ever has to.
class Gauge {
 public:
  void raise(std::uint64_t amount) {
    const std::lock_guard lock(mutex_);
    level_ += amount;
  }

  void lower(std::uint64_t amount) {
    const std::lock_guard lock(mutex_);
    level_ -= amount;
    fallen_.notify_all();
  }

  void wait_until_below(std::uint64_t limit) {
    std::unique_lock lock(mutex_);
    fallen_.wait(lock, [&] { return level_ < limit; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable fallen_;
  std::uint64_t level_ = 0;
};

}  // namespace freshet
