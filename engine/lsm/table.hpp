#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "engine/lsm/store_file.hpp"
#include "engine/lsm/workspace.hpp"
#include "operators/primitives/bytes.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

using Key = std::uint64_t;
/// Which of a file's tables.
using TableId = std::uint32_t;

/// The sections of a table. Keys that are consecutive are not stored, nor are offsets if all values have one size.
/// Offsets take 32 bits where that is enough, and so do keys, which then count from the first.
enum class TablePart : std::uint64_t { kShape, kValues, kKeys, kBuckets, kOffsets, kErased, kCount };

constexpr std::uint64_t section_of(TableId table, TablePart part) {
  return table * static_cast<std::uint64_t>(TablePart::kCount) + static_cast<std::uint64_t>(part);
}

struct TableShape {
  std::uint64_t size = 0;
  Key first = 0;
  Key last = 0;
  /// Bucket (key - first) >> shift holds the rank of the first key that could be in it.
  std::uint64_t shift = 0;
};

/// The first of the ranks [low, high) from which on `reached` holds; `high` if there is none.
inline std::size_t first_rank(std::uint32_t low, std::uint32_t high, auto reached) {
  const auto ranks = std::views::iota(low, high);
  return low + (std::ranges::partition_point(ranks, std::not_fn(reached)) - ranks.begin());
}

/// A view of sorted keys with their values, and of the keys that it erases from older tables.
class Table {
 public:
  Table() = default;
  Table(const StoreFile& file, TableId id);

  std::size_t size() const { return shape_.size; }

  Key key(std::size_t rank) const {
    if (consecutive()) return shape_.first + rank;
    return narrow_keys_ ? shape_.first + keys_.items<std::uint32_t>(rank, 1)[0] : keys_.items<Key>(rank, 1)[0];
  }
  Bytes value(std::size_t rank) const {
    if (offsets_.size() == 0) return values_.read(rank * width_, width_);
    const auto between = [&](auto ends) { return values_.read(ends[0], ends[1] - ends[0]); };
    return narrow_offsets_ ? between(offsets_.items<std::uint32_t>(rank, 2))
                           : between(offsets_.items<std::uint64_t>(rank, 2));
  }
  /// Every value, end to end.
  Bytes values() const { return values_.all(); }

  /// The rank of the first key that is not less.
  std::size_t lower_bound(Key wanted) const;
  std::optional<Bytes> find(Key wanted) const;
  /// A find() waits for memory several times in a row. Many wait together if all take one of these steps before any
  /// takes the next.
  void prefetch(Key wanted, int step) const;
  static constexpr int kPrefetchSteps = 3;

  std::size_t erasures() const { return erased_.size() / sizeof(Key); }
  Key erased_key(std::size_t rank) const { return erased_.items<Key>(rank, 1)[0]; }
  std::size_t erasures_before(Key wanted) const;
  bool erases(Key wanted) const;

 private:
  bool consecutive() const { return keys_.size() == 0; }

  TableShape shape_;
  std::size_t width_ = 0;
  bool narrow_keys_ = false;
  bool narrow_offsets_ = false;
  Section values_;
  Section keys_;
  Section buckets_;
  Section offsets_;
  Section erased_;
};

/// Writes one table, in order of key. A file takes one at a time.
class TableBuilder {
 public:
  /// There will be at most `capacity` entries.
  TableBuilder(FileWriter& file, TableId id, std::size_t capacity);

  void add(Key key, Bytes value);
  void erase(Key key) { erased_.push_back(key); }
  void finish();

 private:
  void write_sorted(TablePart part, std::span<const std::uint64_t> numbers);
  void write_buckets(TableShape& shape);

  FileWriter* file_;
  TableId id_;
  Scratch<Key> keys_;
  Scratch<std::uint64_t> offsets_;  // Empty until values differ in size.
  std::vector<Key> erased_;
  std::size_t size_ = 0;
  std::size_t first_width_ = 0;
};

}  // namespace freshet
