#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/lsm/table.hpp"

namespace freshet {

/// A file of tables.
struct Layer {
  Layer(SharedFile opened, TableId table_count);

  SharedFile file;
  std::vector<Table> tables;
};

using SharedLayer = std::shared_ptr<const Layer>;

inline constexpr Key kLastKey = std::numeric_limits<Key>::max();

/// A key of two halves, so that the entries with one `high` lie together.
constexpr Key pair_key(std::uint32_t high, std::uint32_t low) { return Key{high} << 32 | low; }

/// One table through all layers of a stack, where the newest entry or erasure of a key holds.
class TableStack {
 public:
  /// Oldest first.
  TableStack(std::span<const SharedLayer> layers, TableId id) : layers_(layers), id_(id) {}

  std::optional<Bytes> find(Key key) const;
  /// Fetches what finding those keys will read, which is quicker for all at once.
  void prefetch(std::span<const Key> keys) const;

  template <class T>
  std::optional<T> get(Key key) const {
    const auto value = find(key);
    return value ? std::optional(object_of<T>(*value)) : std::nullopt;
  }

  /// Visits the entries of [first, last] in order, and with `erased` the erasures that no newer entry has undone.
  void scan(Key first, Key last, const std::function<void(Key, Bytes)>& visit,
            const std::function<void(Key)>& erased = {}) const;
  void scan(const std::function<void(Key, Bytes)>& visit) const { scan(0, kLastKey, visit); }

  /// The low halves of the pair keys with this high half, in order.
  template <class Id>
  std::vector<Id> paired_with(std::uint32_t high) const {
    std::vector<Id> lows;
    scan(pair_key(high, 0), pair_key(high, ~0U), [&](Key key, Bytes) { lows.push_back(static_cast<Id>(key & ~0U)); });
    return lows;
  }

  std::size_t depth() const { return layers_.size(); }
  const Table& level(std::size_t i) const { return layers_[i]->tables[id_]; }
  /// Whether a level above this one has replaced or erased the key.
  bool hidden(std::size_t below, Key key) const;
  /// At least the number of entries, and exactly that if none was ever replaced or erased.
  std::size_t size_bound() const;

 private:
  std::span<const SharedLayer> layers_;
  TableId id_;
};

/// A stack of layers, oldest first. Cheap to copy.
using Layers = std::vector<SharedLayer>;

}  // namespace freshet
