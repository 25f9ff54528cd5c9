#pragma once

#include "engine/indexing/batch.hpp"

namespace freshet {

/// Fills Batch::index, and the lengths of the batch's records.
void index_batch(Batch& batch);

}  // namespace freshet
