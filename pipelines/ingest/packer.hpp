#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/flow/input_batch.hpp"
#include "pipelines/ingest/cutter.hpp"
#include "pipelines/ingest/job.hpp"

namespace freshet::input {

/// What the parcels came to, as the engine takes them in. Only `halted` may be read before they are published.
struct Tally {
  std::uint64_t pages = 0;    ///< Articles and redirects.
  std::uint64_t skipped = 0;  ///< Pages that are blank, or of other namespaces or wikis.
  std::uint64_t deletions = 0;
  std::uint64_t bad = 0;
  std::string latest_timestamp;
  std::set<std::string> found_paths;
  std::string first_fault;           ///< The first bad record's place and cause.
  std::atomic<bool> halted = false;  ///< A strict job has met one.
};

/// Where records come from.
struct Origin {
  std::string name;
  std::shared_ptr<const Format> format;
};

/// Gathers chunks, of one file or of many small ones, into parcels that parse them on the engine's threads.
class Packer {
 public:
  Packer(const Job& job, std::shared_ptr<Tally> tally);

  /// Makes the parcels drop the records whose keys fall to other shards.
  void keep_only(Shard keys) noexcept { keys_ = keys; }

  void add(std::shared_ptr<const Origin> origin, Chunk chunk);
  bool empty() const noexcept { return pieces_.empty(); }
  bool full() const noexcept { return bytes_ >= kBatchBytes; }

  /// All that has been added since the last one.
  InputBatch pack();

 private:
  struct Piece {
    std::shared_ptr<const Origin> origin;
    Chunk chunk;
  };
  class Load;

  OnBadRecord policy_;
  std::function<void(std::string_view)> warn_;
  Shard keys_;
  std::shared_ptr<Tally> tally_;
  std::vector<Piece> pieces_;
  std::size_t bytes_ = 0;
};

}  // namespace freshet::input
