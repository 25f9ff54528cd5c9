#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/lsm/file_writer.hpp"
#include "engine/lsm/table.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

/// Writes one table, in order of key. A file takes one at a time.
class TableBuilder {
 public:
  /// There will be at most `capacity` entries.
  TableBuilder(FileWriter& file, TableId id, std::size_t capacity);

  void add(Key key, Bytes value);
  void erase(Key key) { erased_.push_back(key); }
  void finish();

 private:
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
