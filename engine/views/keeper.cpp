#include "engine/views/keeper.hpp"

#include "engine/views/rebuild.hpp"

namespace freshet {
namespace {

// Interim rebuilds rest this many times as long as they took.
constexpr int kRoughRest = 15;
constexpr int kSlowLoadRest = 50;
constexpr int kBackgroundRest = 4;
// No load is thought to be over, and no writer to be staying, before this.
constexpr std::chrono::milliseconds kCalm{700};
// Up to this many tokens a rough rebuild takes a moment, and a basis is worth little.
constexpr std::uint64_t kSmallStore = 100'000;

bool needs_rebuild(const Freshness& freshness) {
  constexpr std::uint64_t kDriftDivisor = 10;
  return freshness.rough || freshness.tokens_changed * kDriftDivisor > freshness.tokens_then;
}

Epoch after(Epoch epoch) { return Epoch{raw(epoch) + 1}; }

}  // namespace

ViewKeeper::ViewKeeper(SharedState first, bool keep_basis, Workspace& workspace, Parallel parallel)
    : last_(std::move(first)),
      keep_basis_(keep_basis),
      workspace_(workspace),
      parallel_(std::move(parallel)),
      backlog_(last_->views),
      next_background_(Clock::now() + kCalm) {
  plan();
}

SharedState ViewKeeper::follow(State exact, const Delta& delta, Closing closing) {
  State& next = exact;
  next.epoch = after(last_->epoch);
  next.views = last_->views;
  const bool ends_run = closing == Closing::kFinish || closing == Closing::kSettle;
  if (background_ended_) {
    adopt_background(next, delta);
  } else if (next.views.width() == 0) {
    if (delta.concerns_views()) rebuild(next, Effort::kRough, parallel_);
  } else if (!ends_run && delta.concerns_views() && has_outgrown_basis(next, delta.bulk)) {
    rebuild(next, Effort::kRough, parallel_);
  } else if (delta.concerns_views() || backlog_.size() > 0) {
    if (background_) background_->missed().append(delta);
    refresh(next, delta, Pace::kPrompt);
  }
  if (closing == Closing::kFinish && !needs_rebuild(next.views.freshness())) {
    while (backlog_.size() > 0 && !interrupted_) refresh(next, {}, Pace::kThorough);
  }
  if (delta.changed || next.views.layers() != last_->views.layers()) {
    last_ = std::make_shared<const State>(std::move(next));
  }
  if (delta.bulk || ends_run) next_background_ = std::max(next_background_, Clock::now() + kCalm);
  plan();
  return last_;
}

SharedState ViewKeeper::conclude(Closing closing) {
  const Freshness freshness = last_->views.freshness();
  if (closing != Closing::kSettle && !(closing == Closing::kFinish && needs_rebuild(freshness))) return last_;
  try {
    State next = *last_;
    next.epoch = after(last_->epoch);
    rebuild(next, keeps_basis(freshness) ? Effort::kKeptBasis : Effort::kFull,
            unless_abandoned(parallel_, interrupted_));
    last_ = std::make_shared<const State>(std::move(next));
  } catch (const Abandoned&) {
    // What follow() made stands.
  }
  plan();
  return last_;
}

bool ViewKeeper::has_outgrown_basis(const State& state, bool bulk) const {
  const Freshness& freshness = state.views.freshness();
  if (keeps_basis(freshness)) return false;
  if (freshness.tokens_then < kSmallStore) return state.totals.tokens >= 2 * freshness.tokens_then;
  // Outside a load the background does better. Inside one, a full basis stays better than a rough one for longer.
  const std::uint64_t growth = freshness.rough ? 4 : 16;
  const bool has_grown = state.totals.tokens >= growth * freshness.tokens_then;
  const Clock::duration rested = Clock::now() - rough_ended_;
  return bulk &&
         (has_grown ? rested >= kRoughRest * rough_took_ : freshness.rough && rested >= kSlowLoadRest * rough_took_);
}

void ViewKeeper::adopt_background(State& next, const Delta& delta) {
  const auto [views, took] = background_->take();
  Delta missed = std::move(background_->missed());
  missed.append(delta);
  stop_background();
  next_background_ = std::max(next_background_, Clock::now() + kBackgroundRest * took);
  Freshness freshness = views.freshness();
  freshness.basis = next.epoch;
  next.views = Views(views.layers(), freshness);
  backlog_ = Backlog(next.views);
  refresh(next, missed, Pace::kPrompt);
}

void ViewKeeper::rebuild(State& next, Effort effort, const Parallel& parallel) {
  stop_background();
  const Clock::time_point start = Clock::now();
  next.views = rebuild_views(next, effort, workspace_, parallel);
  backlog_ = Backlog(next.views);
  if (effort != Effort::kRough) return;
  rough_ended_ = Clock::now();
  rough_took_ = rough_ended_ - start;
}

void ViewKeeper::refresh(State& next, const Delta& delta, Pace pace) {
  next.views = refresh_views(next, delta, pace, backlog_, workspace_, parallel_);
}

void ViewKeeper::stop_background() {
  background_.reset();
  background_ended_ = false;
}

void ViewKeeper::plan() {
  const Freshness& freshness = last_->views.freshness();
  bool awaits_background =
      !background_ && last_->views.width() > 0 && !keeps_basis(freshness) && needs_rebuild(freshness);
  if (awaits_background && Clock::now() >= next_background_) {
    background_.emplace(last_, workspace_, background_ended_);
    awaits_background = false;
  }
  work_at_ = backlog_.size() > 0 ? Clock::time_point::min()
             : awaits_background ? next_background_
                                 : Clock::time_point::max();
}

}  // namespace freshet
