#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "pipelines/formats/format.hpp"
#include "pipelines/ingest/shards.hpp"

namespace freshet::input {

/// How an ingest reads its inputs, and what it does at their end.
struct Job {
  ReadOptions reading;
  Shard shard;
  bool strict = false;  ///< Stops at the first bad record.
  bool prune = false;   ///< Removes the records that the inputs do not have.
  bool settle = true;   ///< Settles, if a tenth of the store has changed.
  std::stop_token stop;
  std::function<void(std::string_view)> warn;  ///< Called from any thread.
};

/// How far an ingest has come, in bytes as they are stored. Any thread may look.
struct Progress {
  std::atomic<std::uint64_t> bytes_read = 0;
  std::atomic<std::uint64_t> bytes_to_read = 0;  ///< In all; 0 while that is unknown.
  std::atomic<bool> finishing = false;
};

}  // namespace freshet::input
