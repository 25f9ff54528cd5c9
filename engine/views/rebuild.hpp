#pragma once

#include "engine/store/state.hpp"
#include "engine/views/basis_fit.hpp"

namespace freshet {

/// All the views of a state, from cold, as one layer of the state's epoch. Only Effort::kKeptBasis reads those that
/// it has, which must then cover its articles and words.
Views rebuild_views(const State& state, Effort effort, Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
