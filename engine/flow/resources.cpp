#include "engine/flow/resources.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/info.h>
#include <unistd.h>

#include <algorithm>

#include "freshet/errors.hpp"

namespace freshet {
namespace {

constexpr unsigned kMostThreads = 1024;
// Fitting a full basis takes most of this, however small the rest.
constexpr std::uint64_t kLeastMemory = 128 << 20;

std::uint64_t machine_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

Resources::Resources(const Options& options)
    : threads(options.threads != 0 ? options.threads : static_cast<unsigned>(tbb::info::default_concurrency())),
      memory(options.memory != 0 ? options.memory : std::max(machine_memory() / 2, kLeastMemory)) {
  if (threads > kMostThreads) throw UsageError(fmt::format("threads must be at most {}", kMostThreads));
  if (memory < kLeastMemory) throw UsageError(fmt::format("memory must be at least {}M", kLeastMemory >> 20));
}

std::uint64_t Resources::batches_in_front() const {
  constexpr std::uint64_t kMemoryPerBatch = 64 << 20;
  return std::min<std::uint64_t>(2 * threads + 2, memory / kMemoryPerBatch);
}

}  // namespace freshet
