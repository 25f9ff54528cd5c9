#pragma once

#include <span>

#include "engine/indexing/batch.hpp"

namespace freshet {

/// The texts, with a segment for those of the batches.
Texts with_new_texts(const Texts& texts, std::span<const SharedBatch> batches, Workspace& workspace);

/// The texts without the retracted ones. Small segments are merged as they pile up, and one that is a third dead is
/// written again, so that both take amortised constant work for each byte. `dead_rows` is CatalogueTable::kDeadRows.
Texts without_texts(const Texts& texts, std::span<const TextId> retracted, TableChanges& dead_rows,
                    Workspace& workspace);

}  // namespace freshet
