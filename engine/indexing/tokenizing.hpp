#pragma once

#include "engine/indexing/batch.hpp"

namespace freshet {

/// Fills Batch::entries.
void parse_batch(Batch& batch, std::string_view language);

/// Fills Batch::tokenized, but for the entries that `recent`, a state from before the batch, has already.
void tokenize_batch(Batch& batch, const State& recent);

TokenizedEntry tokenize_entry(const Entry& entry, const Settings& settings, TokenizedEntries& into);

}  // namespace freshet
