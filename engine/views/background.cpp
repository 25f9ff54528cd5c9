#include "engine/views/background.hpp"

#include "engine/views/rebuild.hpp"

namespace freshet {

Parallel unless_abandoned(Parallel parallel, const std::atomic<bool>& abandoned) {
  return [parallel = std::move(parallel), &abandoned](std::size_t count, std::size_t grain, const RangeTask& task) {
    parallel(count, grain, [&](std::size_t begin, std::size_t end) {
      if (abandoned) throw Abandoned();
      task(begin, end);
    });
  };
}

BackgroundRebuild::BackgroundRebuild(SharedState state, Workspace& workspace, std::atomic<bool>& ended)
    : result_(std::async(std::launch::async, [this, state = std::move(state), &workspace, &ended] {
        const std::shared_ptr<void> at_exit(nullptr, [&](void*) { ended = true; });
        const auto start = std::chrono::steady_clock::now();
        Views views = rebuild_views(*state, Effort::kFull, workspace, unless_abandoned(in_sequence, abandoned_));
        return Result{std::move(views), std::chrono::steady_clock::now() - start};
      })) {}

BackgroundRebuild::~BackgroundRebuild() { abandoned_ = true; }

}  // namespace freshet
