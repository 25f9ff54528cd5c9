#include "apps/cli/process.hpp"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>

namespace freshet::cli {

void return_freed_memory_promptly(std::uint64_t memory) {
  // Smaller blocks leave holes in the heap, which a small bound has no room for.
  constexpr std::uint64_t kMostBytes = 4 << 20;
  const auto large_block = static_cast<int>(memory == 0 ? kMostBytes : std::min(memory / 256, kMostBytes));
  mallopt(M_MMAP_THRESHOLD, large_block);
  mallopt(M_TRIM_THRESHOLD, large_block);
}

Interruption::Interruption() {
  ::sigemptyset(&signals_);
  ::sigaddset(&signals_, SIGINT);
  ::sigaddset(&signals_, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &signals_, &previous_mask_);
  watcher_ = std::jthread([this](const std::stop_token& retired) { watch(retired); });
}

Interruption::~Interruption() {
  watcher_.request_stop();
  ::pthread_kill(watcher_.native_handle(), SIGINT);
  watcher_.join();
  ::pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

void Interruption::watch(const std::stop_token& retired) {
  constexpr int kStatusOfSignalZero = 128;
  for (int signal = 0; ::sigwait(&signals_, &signal) == 0 && !retired.stop_requested();) {
    if (!stop_.request_stop()) std::_Exit(kStatusOfSignalZero + signal);
    received_ = true;
    received_.notify_all();
  }
}

}  // namespace freshet::cli
