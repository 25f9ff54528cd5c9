#pragma once

#include <string_view>
#include <vector>

#include "engine/lsm/changes.hpp"
#include "engine/store/catalogue.hpp"
#include "operators/primitives/string_index.hpp"

namespace freshet {

/// Gives out the ids of one Dictionary, and keeps a value for each text that it has been asked about. It is a cache in
/// front of the catalogue, and the only home of the texts that are still on their way there.
template <Identifier Id, class Value = Id>
class Interner {
 public:
  Interner(const Catalogue& catalogue, CatalogueTable texts, std::pmr::memory_resource* memory)
      : texts_(texts),
        size_(Dictionary<Id>(catalogue.layers(), texts).size()),
        holds_all_(size_ == 0),
        index_(0, memory),
        values_(memory) {}

  [[gnu::always_inline]] void prefetch(const StringIndex::Probe& probe) const { index_.prefetch(probe); }

  /// The place of the text's value, which `make(id, is_new)` makes the first time.
  template <class Make>
  std::uint32_t intern(std::string_view text, const StringIndex::Probe& probe, const Catalogue& catalogue,
                       LayerChanges<CatalogueTable>& changes, Make make) {
    const std::uint32_t place = index_.intern(text, probe);
    if (place < values_.size()) return place;
    const auto stored = holds_all_ ? std::nullopt : Dictionary<Id>(catalogue.layers(), texts_).find(text);
    values_.push_back(make(stored ? *stored : add(text, changes), !stored));
    return place;
  }

  Id id_of(std::string_view text, const Catalogue& catalogue, LayerChanges<CatalogueTable>& changes) {
    return values_[intern(text, StringIndex::Probe::of(text), catalogue, changes, [](Id id, bool) { return id; })];
  }

  /// Ids are below this.
  std::uint32_t size() const { return size_; }
  std::span<Value> values() { return values_; }
  std::size_t bytes() const { return index_.bytes() + values_.capacity() * sizeof(Value); }

 private:
  Id add(std::string_view text, LayerChanges<CatalogueTable>& changes) {
    changes[texts_].put(size_, bytes_of(text));
    changes[CatalogueTable{raw(texts_) + 1}].put(pair_key(dictionary_hash(text), size_));
    return Id{size_++};
  }

  CatalogueTable texts_;
  std::uint32_t size_;
  bool holds_all_;
  StringIndex index_;
  std::pmr::vector<Value> values_;
};

}  // namespace freshet
