#pragma once

#include "engine/intake/batch.hpp"
#include "engine/record/delta.hpp"
#include "operators/parallel.hpp"

namespace freshet {

/// Brings the exact state through one epoch's batches, and leaves its views and number as they are.
Delta record_draft(const Draft& draft, State& state, Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
