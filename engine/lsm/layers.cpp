#include "engine/lsm/layers.hpp"

#include <algorithm>

namespace freshet {
namespace {

// A place among one table's entries, or among its erasures.
struct Cursor {
  const Table* table;
  bool erases;
  std::size_t rank;
  Key key = 0;

  bool has_ended = false;

  void load(Key last) {
    has_ended = rank >= (erases ? table->erasures() : table->size());
    if (has_ended) return;
    key = erases ? table->erased_key(rank) : table->key(rank);
    has_ended = key > last;
  }
  void advance(Key last) {
    ++rank;
    load(last);
  }
};

}  // namespace

Layer::Layer(SharedFile opened, TableId table_count) : file(std::move(opened)) {
  tables.reserve(table_count);
  for (TableId id = 0; id < table_count; ++id) tables.emplace_back(*file, id);
}

std::optional<Bytes> TableStack::find(Key key) const {
  for (std::size_t i = depth(); i-- > 0;) {
    if (const auto value = level(i).find(key)) return value;
    if (level(i).erases(key)) break;
  }
  return std::nullopt;
}

void TableStack::prefetch(std::span<const Key> keys) const {
  for (int step = 0; step < Table::kPrefetchSteps; ++step) {
    for (std::size_t i = 0; i < depth(); ++i) {
      for (const Key key : keys) level(i).prefetch(key, step);
    }
  }
}

void TableStack::scan(Key first, Key last, const std::function<void(Key, Bytes)>& visit,
                      const std::function<void(Key)>& erased) const {
  std::vector<Cursor> cursors;  // Newest first.
  for (std::size_t i = depth(); i-- > 0;) {
    const Table& table = level(i);
    for (Cursor cursor :
         {Cursor{&table, false, table.lower_bound(first)}, {&table, true, table.erasures_before(first)}}) {
      cursor.load(last);
      if (!cursor.has_ended) cursors.push_back(cursor);
    }
  }
  while (!cursors.empty()) {
    // The newest cursor at the least key goes on alone up to the next one's key. Most tables have long such runs.
    Cursor& next = *std::ranges::min_element(cursors, {}, &Cursor::key);
    Key others = kLastKey;
    for (Cursor& cursor : cursors) {
      if (&cursor == &next) continue;
      if (cursor.key == next.key) cursor.advance(last);
      if (!cursor.has_ended) others = std::min(others, cursor.key);
    }
    do {
      if (!next.erases) {
        visit(next.key, next.table->value(next.rank));
      } else if (erased) {
        erased(next.key);
      }
      next.advance(last);
    } while (!next.has_ended && next.key < others);
    std::erase_if(cursors, [](const Cursor& cursor) { return cursor.has_ended; });
  }
}

bool TableStack::hidden(std::size_t below, Key key) const {
  for (std::size_t i = below + 1; i < depth(); ++i) {
    if (level(i).find(key) || level(i).erases(key)) return true;
  }
  return false;
}

std::size_t TableStack::size_bound() const {
  std::size_t size = 0;
  for (std::size_t i = 0; i < depth(); ++i) size += level(i).size();
  return size;
}

}  // namespace freshet
