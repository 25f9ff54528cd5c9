#pragma once

#include <cstdint>

#include "freshet/options.hpp"

namespace freshet {

/// How an engine shares out the threads and the memory that it is given. What no share covers is for the work in hand.
struct Resources {
  /// Throws UsageError for more threads or less memory than an engine can work with.
  explicit Resources(const Options& options);

  /// Of input. Up to three epochs are in flight, and each takes about as much memory as its input.
  std::uint64_t largest_epoch() const { return memory / 16; }
  std::uint64_t dictionary_caches() const { return memory / 8; }
  std::uint64_t scratch_arrays() const { return memory / 4; }
  /// Enough to keep every thread busy. A batch that is being tokenised takes some 12 MiB.
  std::uint64_t batches_in_front() const;

  unsigned threads;
  std::uint64_t memory;
};

}  // namespace freshet
