#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "engine/store/state.hpp"

namespace freshet {

/// Counts what has been sent through the flow graph, in order.
enum class Ticket : std::uint64_t {};

/// Hands epochs from the writer to the disk and then to readers, on a thread of its own, so that no worker waits for
/// the disk. An epoch that is overtaken while it waits is skipped. Safe to use from any thread.
class Committer {
 public:
  struct Steps {
    /// Makes a state durable.
    std::function<void(const State&)> commit;
    /// Follows once its waiters have been woken.
    std::function<void(const State&)> clean_up;
  };

  Committer(SharedState first, Steps steps);
  ~Committer();

  /// The state holds all that came before `next`.
  void offer(SharedState state, Ticket next);
  /// Nothing more is committed, and every wait throws the first failure.
  void fail(std::exception_ptr failure);

  SharedState published() const;
  /// Whether all that came before `next` is published.
  bool reached(Ticket next) const;
  SharedState wait_for(Ticket next) const;
  bool failed() const;
  void throw_if_failed() const;

 private:
  struct Offer {
    SharedState state;
    Ticket next{};
  };

  void run();

  Steps steps_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  Offer offered_;
  Offer published_;
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace freshet
