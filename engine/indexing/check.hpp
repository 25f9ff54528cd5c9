#pragma once

#include "freshet/snapshot.hpp"

namespace freshet {

/// Verifies every checksum and recounts all exact state from the stored articles. Throws StoreError at a difference.
void check_store(const Snapshot& snapshot);

}  // namespace freshet
