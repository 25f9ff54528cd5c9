#include "engine/flow/replay.hpp"

namespace freshet {
namespace {

std::vector<Entry> entries_for(const State& state, std::span<const ArticleId> records, Entry::Effect effect) {
  std::vector<Entry> entries;
  for (const ArticleId id : records) {
    entries.push_back(effect == Entry::Effect::kErase ? Entry::erasure(std::string(state.catalogue.keys().text(id)))
                                                      : Entry::replay(state, id, effect));
  }
  return entries;
}

}  // namespace

void send_records(const SharedState& state, std::span<const ArticleId> records, Entry::Effect effect,
                  const Inlet::Send& send) {
  for (auto next = records.begin(); next != records.end();) {
    std::vector<ArticleId> ids;
    std::size_t bytes = 0;
    for (; next != records.end() && bytes < kBatchBytes; ++next) {
      ids.push_back(*next);
      bytes += source_bytes(state->catalogue.record(*next).value());
    }
    send({.parcel = {.bytes = bytes},
          .make_entries = [state, ids = std::move(ids), effect] { return entries_for(*state, ids, effect); }});
  }
}

}  // namespace freshet
