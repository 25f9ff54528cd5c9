#pragma once

#include "engine/lsm/workspace.hpp"
#include "engine/store/state.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// Builds ViewTable::kLlr from the stored texts.
void write_llr_space(const State& state, const Parallel& parallel, FileWriter& file);

}  // namespace freshet
