#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "engine/indexing/batch.hpp"
#include "engine/views/background.hpp"
#include "engine/views/basis_fit.hpp"
#include "engine/views/refresh.hpp"

namespace freshet {

/// Makes each exact state an epoch with views, and decides when refreshing them no longer does.
class ViewKeeper {
 public:
  /// The workspace must outlive it.
  ViewKeeper(SharedState first, bool keep_basis, Workspace& workspace, Parallel parallel);

  /// The next epoch, or the last one again if nothing has changed.
  SharedState follow(State exact, const Delta& delta, Closing closing);
  /// After follow(), the settled epoch if the closing calls for one, and otherwise the last one again.
  SharedState conclude(Closing closing);

  // These two may be called from any thread.

  /// Whether follow() has something to do even without a delta.
  bool has_work() const { return background_ended_ || Clock::now() >= work_at_.load(); }
  /// Makes every settle give up.
  void interrupt() { interrupted_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  bool keeps_basis(const Freshness& freshness) const { return keep_basis_ && !freshness.rough; }
  bool has_outgrown_basis(const State& state, bool bulk) const;
  void adopt_background(State& next, const Delta& delta);
  void rebuild(State& next, Effort effort, const Parallel& parallel);
  void refresh(State& next, const Delta& delta, Pace pace);
  void stop_background();
  void plan();

  SharedState last_;
  bool keep_basis_;
  Workspace& workspace_;
  Parallel parallel_;
  Backlog backlog_;
  Clock::time_point rough_ended_;
  Clock::duration rough_took_{};
  Clock::time_point next_background_;  // The earliest for a rebuild there.
  std::atomic<Clock::time_point> work_at_;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> background_ended_ = false;
  std::optional<BackgroundRebuild> background_;
};

}  // namespace freshet
