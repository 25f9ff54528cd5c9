#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "engine/lsm/layers.hpp"
#include "engine/lsm/workspace.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

/// Puts and erasures for one table, in any order. Of those with one key the last holds.
class TableChanges {
 public:
  TableChanges() = default;
  explicit TableChanges(std::pmr::memory_resource* memory) : keys_(memory), values_(memory), bytes_(memory) {}

  void put(Key key, Bytes value = {}) { add(key, value, false); }
  void erase(Key key) { add(key, {}, true); }
  /// Erases the key unless it is to be `present`.
  void set(Key key, bool present, Bytes value = {}) { add(key, present ? value : Bytes(), !present); }

  bool empty() const { return keys_.empty(); }
  void write(FileWriter& file, TableId id) const;

 private:
  struct Value {
    std::uint64_t start;
    std::uint32_t size;
    bool erased;
  };

  void add(Key key, Bytes value, bool erased) {
    keys_.push_back(key);
    values_.push_back({bytes_.size(), static_cast<std::uint32_t>(value.size()), erased});
    bytes_.append(text_of(value));
  }

  std::pmr::vector<Key> keys_;
  std::pmr::vector<Value> values_;
  std::pmr::string bytes_;
};

/// The place from which a run of files of these sizes, oldest first, should become one; their number if none should.
/// A file is merged once those after it are three times its size, so a byte is rewritten a logarithmic number of times.
std::size_t first_to_merge(std::span<const std::uint64_t> sizes);

/// Adds a layer with the changes to a stack, and merges layers as they pile up.
Layers apply_changes(Layers layers, std::span<const TableChanges> tables, Workspace& workspace);

/// Changes to the tables that an enumeration names. Threads may fill different tables at once.
template <Identifier Name>
class LayerChanges {
 public:
  LayerChanges() : LayerChanges(std::pmr::new_delete_resource()) {}
  explicit LayerChanges(std::pmr::memory_resource* memory) {
    tables_.reserve(raw(Name::kCount));
    while (tables_.size() < raw(Name::kCount)) tables_.emplace_back(memory);
  }

  TableChanges& operator[](Name table) { return tables_[raw(table)]; }

  /// Takes over changes to other tables, which are copied unless they lie in the same memory.
  void join(LayerChanges&& other) {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      if (!other.tables_[i].empty()) tables_[i] = std::move(other.tables_[i]);
    }
  }

  Layers apply(Layers layers, Workspace& workspace) const {
    return apply_changes(std::move(layers), tables_, workspace);
  }

 private:
  std::vector<TableChanges> tables_;
};

}  // namespace freshet
