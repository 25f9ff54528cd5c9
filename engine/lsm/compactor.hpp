#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/lsm/store_file.hpp"

namespace freshet {

/// Merges runs of files in the background, so that no edit waits for that. The owner of a run leaves it as it is
/// meanwhile, and puts the result in its place in some later epoch. Destroying this waits for them. Any thread.
class Compactor {
 public:
  struct Merged {
    std::size_t inputs;
    SharedFile output;
  };

  explicit Compactor(const Directory& folder) : folder_(folder) {}

  /// Returns what `merge` makes of the run, or null if that has been left to the background. `epoch` is the file that
  /// the epoch in hand has written, if any.
  SharedFile merge(std::span<const SharedFile> run, const SharedFile& epoch, std::function<SharedFile()> merge);

  bool is_merging(const SharedFile& file) const;
  /// What has become of the run that starts with that file, once it is ready. Throws what the merge threw.
  std::optional<Merged> take(const SharedFile& first);

 private:
  struct Job {
    std::vector<std::weak_ptr<const StoreFile>> inputs;
    std::future<SharedFile> output;

    bool is_ready() const { return output.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  };

  const Directory& folder_;
  std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  std::list<Job> jobs_;
};

}  // namespace freshet
