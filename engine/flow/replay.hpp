#pragma once

#include <span>

#include "engine/flow/inlet.hpp"

namespace freshet {

/// Sends an entry with one effect for each of the stored records, in batches of the usual size. The entries are made
/// inside the flow graph, in parallel.
void send_records(const SharedState& state, std::span<const ArticleId> records, Entry::Effect effect,
                  const Inlet::Send& send);

}  // namespace freshet
