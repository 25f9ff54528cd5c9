#pragma once

#include <array>
#include <cstdint>

#include "engine/lsm/changes.hpp"
#include "engine/store/views.hpp"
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

}  // namespace freshet
