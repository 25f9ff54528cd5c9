#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <future>

#include "engine/indexing/delta.hpp"
#include "engine/lsm/workspace.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// Ends a rebuild that is no longer wanted.
struct Abandoned : std::exception {};

/// A Parallel that throws Abandoned once the flag is set. The flag must outlive it.
Parallel unless_abandoned(Parallel parallel, const std::atomic<bool>& abandoned);

/// A full rebuild on one thread of its own, while later epochs go by. Destroying it abandons it.
class BackgroundRebuild {
 public:
  struct Result {
    Views views;
    std::chrono::steady_clock::duration took;
  };

  /// Sets `ended` when take() would not block.
  BackgroundRebuild(SharedState state, Workspace& workspace, std::atomic<bool>& ended);
  ~BackgroundRebuild();

  /// What has happened to the store since it began.
  Delta& missed() { return missed_; }
  Result take() { return result_.get(); }

 private:
  std::atomic<bool> abandoned_ = false;
  Delta missed_;
  std::future<Result> result_;
};

}  // namespace freshet
