#pragma once

#include "operators/primitives/parallel.hpp"

namespace freshet {

/// The Parallel of oneTBB: an engine's threads inside its flow graph, and the process's own elsewhere.
void on_workers(std::size_t count, std::size_t grain, const RangeTask& task);

}  // namespace freshet
