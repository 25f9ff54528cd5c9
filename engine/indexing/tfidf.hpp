#pragma once

#include "engine/indexing/epoch.hpp"

namespace freshet {

/// Adds the epoch's texts to the counts of forms and words, and to how many articles have each word. Takes out the
/// texts that they replace.
CountChanges count_epoch(const EpochChanges& epoch, Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
