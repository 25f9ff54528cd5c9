#pragma once

#include "engine/indexing/epoch.hpp"

namespace freshet {

/// Writes a segment of the epoch's texts, from whose postings a word's random-index row is summed, and marks the texts
/// that they replace as dead. Small segments are merged as they pile up, and one that is a third dead is written
/// again, so that both take amortised constant work for each byte.
IndexChanges index_epoch(const EpochChanges& epoch, Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
