#pragma once

#include <signal.h>

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <thread>

namespace freshet::cli {

/// For a writer that stays: large blocks go back to the system as soon as they are freed. Call it before any thread
/// starts.
///
/// Left to itself, glibc keeps what each background rebuild has freed, in the arena of that rebuild's thread.
/// `memory` is Options::memory.
void return_freed_memory_promptly(std::uint64_t memory);

/// Turns the first Ctrl-C or SIGTERM into a request to stop. A second one ends the process at once.
///
/// Make it before any other thread: it works by blocking those signals, which only later threads inherit.
class Interruption {
 public:
  Interruption();
  ~Interruption();

  std::stop_token token() const noexcept { return stop_.get_token(); }
  /// Returns once a stop has been requested.
  void wait() const { received_.wait(false); }

 private:
  void watch(const std::stop_token& retired);

  sigset_t signals_{};
  sigset_t previous_mask_{};
  std::stop_source stop_;
  std::atomic<bool> received_ = false;
  std::jthread watcher_;
};

}  // namespace freshet::cli
