#include "engine/lsm/compactor.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

namespace freshet {
namespace {

// This much is merged in a millisecond or two.
constexpr std::uint64_t kQuickBytes = 512 << 10;
// An epoch that writes this much is part of a load, whose files would pile up behind the background.
constexpr std::uint64_t kLoadBytes = 512 << 10;
// A writer this young may be gone before it could use the result.
constexpr std::chrono::milliseconds kNewcomer{700};
// With this many files, the writers have been leaving their merges unfinished.
constexpr std::size_t kMostFiles = 32;

}  // namespace

SharedFile Compactor::merge(std::span<const SharedFile> run, const SharedFile& epoch,
                            std::function<SharedFile()> merge) {
  std::uint64_t bytes = 0;
  for (const SharedFile& file : run) bytes += file->name().bytes;
  const bool is_load = epoch && epoch->name().bytes >= kLoadBytes;
  if (bytes <= kQuickBytes || is_load || run.size() >= kMostFiles ||
      std::chrono::steady_clock::now() - opened_ < kNewcomer) {
    return merge();
  }

  auto merge_durably = [this, merge = std::move(merge)]() mutable {
    SharedFile output = std::exchange(merge, {})();
    Descriptor(folder_, output->name().text(), O_WRONLY).sync();
    return output;
  };
  const std::lock_guard lock(mutex_);
  // A rebuild of the views may have dropped a run, and then nobody asks for its result.
  jobs_.remove_if([](const Job& job) { return job.inputs[0].expired() && job.is_ready(); });
  jobs_.push_back({{run.begin(), run.end()}, std::async(std::launch::async, std::move(merge_durably))});
  return nullptr;
}

bool Compactor::is_merging(const SharedFile& file) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(jobs_, [&](const Job& job) {
    return std::ranges::any_of(job.inputs, [&](const auto& input) { return input.lock() == file; });
  });
}

std::optional<Compactor::Merged> Compactor::take(const SharedFile& first) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(jobs_, first, [](const Job& job) { return job.inputs[0].lock(); });
  if (found == jobs_.end() || !found->is_ready()) return std::nullopt;
  Job job = std::move(*found);
  jobs_.erase(found);
  return Merged{job.inputs.size(), job.output.get()};
}

}  // namespace freshet
