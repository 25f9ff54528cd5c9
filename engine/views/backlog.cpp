#include "engine/views/backlog.hpp"

namespace freshet {
namespace {

constexpr unsigned kPlaceBits = 56;

}  // namespace

Backlog::Backlog(const Views& views) {
  for (std::size_t i = 0; i < queues_.size(); ++i) queues_[i].base = Key{i} << kPlaceBits;
  views.table(ViewTable::kBacklog).scan([&](Key place, Bytes node) {
    SavedQueue& queue = queues_.at(place >> kPlaceBits);
    if (queue.saved_end++ == 0) queue.base = place;
    queue.nodes.add(object_of<std::uint32_t>(node));
  });
}

std::uint64_t Backlog::size() const {
  std::uint64_t total = 0;
  for (const SavedQueue& queue : queues_) total += queue.nodes.queue().size();
  return total;
}

void Backlog::save(TableChanges& table) {
  for (auto& [nodes, base, saved_begin, saved_end] : queues_) {
    const std::uint64_t begin = nodes.taken();
    const std::uint64_t end = begin + nodes.queue().size();
    for (std::uint64_t place = saved_begin; place < std::min(begin, saved_end); ++place) table.erase(base + place);
    for (std::uint64_t place = std::max(begin, saved_end); place < end; ++place) {
      table.put(base + place, object_bytes(nodes.queue()[place - begin]));
    }
    saved_begin = begin;
    saved_end = end;
  }
}

}  // namespace freshet
