#pragma once

#include "engine/lsm/changes.hpp"
#include "engine/store/contexts.hpp"
#include "engine/store/state.hpp"
#include "engine/views/node_vectors.hpp"

namespace freshet {

/// The tables behind engine/store/listed.hpp.
struct Listing {
  TableChanges entries;
  TableChanges ids;
  NodeVectors vectors;  ///< In `dense`, from their own occurrences alone.
};

/// Lists the phrases and names that have the store's min_count, in order of text.
Listing list_phrases(const State& state, const Contexts& contexts, const BasisView& basis, Workspace& workspace,
                     const Parallel& parallel);

}  // namespace freshet
