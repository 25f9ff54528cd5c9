#include "engine/flow/replay.hpp"

#include <algorithm>

namespace freshet {
namespace {

void send_entries(const State& state, std::span<const ArticleId> records, const Resources& resources,
                  const Inlet::Send& send, const std::function<Entry(ArticleId)>& entry_of) {
  for (auto next = records.begin(); next != records.end();) {
    std::vector<ArticleId> ids;
    std::size_t bytes = 0;
    for (; next != records.end() && bytes < resources.batch_bytes(); ++next) {
      ids.push_back(*next);
      bytes += source_bytes(state.catalogue.record(*next).value());
    }
    send({{.bytes = bytes}, [ids = std::move(ids), entry_of] {
            std::vector<Entry> entries(ids.size());
            std::ranges::transform(ids, entries.begin(), entry_of);
            return entries;
          }});
  }
}

}  // namespace

void send_records(const SharedState& state, std::span<const ArticleId> records, Precedence precedence,
                  const Resources& resources, const Inlet::Send& send) {
  send_entries(*state, records, resources, send, [=](ArticleId id) { return Entry::replay(*state, id, precedence); });
}

void send_erasures(const SharedState& state, std::span<const ArticleId> records, const Resources& resources,
                   const Inlet::Send& send) {
  send_entries(*state, records, resources, send,
               [=](ArticleId id) { return Entry::erasure(std::string(state->catalogue.keys().text(id))); });
}

}  // namespace freshet
