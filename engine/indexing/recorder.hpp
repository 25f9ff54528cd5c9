#pragma once

#include "engine/indexing/batch.hpp"
#include "engine/store/delta.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// Brings the exact state through one epoch's batches, and leaves its views and number as they are.
Delta record_draft(const Draft& draft, State& state, Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
