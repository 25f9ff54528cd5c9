#pragma once

#include "engine/indexing/delta.hpp"
#include "engine/views/backlog.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

enum class Pace {
  kPrompt,    ///< Someone waits: a few milliseconds of work beyond the changed articles.
  kThorough,  ///< As much as fits in memory at once.
};

/// The state's views, which have a basis, brought over a delta. They then cover the same articles as the state, and
/// no word that has fallen below its min_count. What else does not fit the pace joins the backlog.
Views refresh_views(const State& state, const Delta& delta, Pace pace, Backlog& backlog, Workspace& workspace,
                    const Parallel& parallel);

}  // namespace freshet
