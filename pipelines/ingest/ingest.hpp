#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/flow/engine.hpp"
#include "freshet/answers.hpp"
#include "pipelines/ingest/destination.hpp"
#include "pipelines/ingest/inputs.hpp"
#include "pipelines/ingest/job.hpp"

namespace freshet::input {

struct Outcome {
  Info info;  ///< Of the store afterwards.
  EngineStatistics statistics;
  std::uint64_t skipped = 0;
  std::uint64_t bad = 0;
  /// Why the job is not done, if it is not. What it had read is published all the same.
  std::string failure;
};

/// Reads the inputs into the store. Throws only if the store cannot be written, or there is nothing to make it from.
Outcome ingest(const Job& job, std::vector<Input> inputs, Destination& destination, Progress& progress);

}  // namespace freshet::input
