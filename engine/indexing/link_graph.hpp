#pragma once

#include "engine/indexing/epoch.hpp"
#include "operators/link_graph.hpp"

namespace freshet {

/// Writes the epoch's links in both directions, its titles and redirects, and which record each title names.
LinkChanges link_epoch(const EpochChanges& epoch, Workspace& workspace);

/// The edges that differ between the catalogues before and after those changes.
EdgeChanges compare_links(const Catalogue& before, const Catalogue& after, const LinkChanges& changes,
                          const Parallel& parallel);

}  // namespace freshet
