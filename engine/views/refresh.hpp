#pragma once

#include <array>
#include <memory>

#include "engine/lsm/changes.hpp"
#include "engine/store/delta.hpp"
#include "engine/views/update.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// The vectors that wait to be refreshed. The queues are kept in ViewTable::kBacklog, so the next writer goes on.
class Backlog {
 public:
  enum class Queue : std::uint32_t { kProjectWords, kRetrofitWords, kRetrofitArticles, kCount };

  explicit Backlog(const Views& views);

  Worklist& operator[](Queue queue) { return queues_[raw(queue)].nodes; }
  std::uint64_t size() const;

  /// Writes what has joined and left since the last time.
  void save(TableChanges& table);

 private:
  // A node's place is how many joined before it, plus `base`.
  struct SavedQueue {
    Worklist nodes;
    std::uint64_t base = 0;
    std::uint64_t saved_begin = 0;
    std::uint64_t saved_end = 0;
  };

  std::array<SavedQueue, raw(Queue::kCount)> queues_;
};

enum class Pace {
  kPrompt,    ///< Someone waits: a few milliseconds of work beyond the changed articles.
  kThorough,  ///< As much as fits in memory at once.
};

/// A pass that brings the state's views, which have a basis, over a delta. They then cover the same articles as the
/// state, and no word that has fallen below its min_count. What else does not fit the pace joins the backlog. All must
/// outlive the pass.
std::unique_ptr<ViewUpdate> refresh_views(const State& state, Delta delta, Pace pace, Backlog& backlog,
                                          Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
