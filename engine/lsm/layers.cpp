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

  // Reads the key, unless the range has ended.
  bool load(Key last) {
    if (rank >= (erases ? table->erasures() : table->size())) return false;
    key = erases ? table->erased_key(rank) : table->key(rank);
    return key <= last;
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

void TableStack::scan(Key first, Key last, const std::function<void(Key, Bytes)>& visit,
                      const std::function<void(Key)>& erased) const {
  std::vector<Cursor> cursors;  // Newest first.
  for (std::size_t i = depth(); i-- > 0;) {
    const Table& table = level(i);
    for (Cursor cursor :
         {Cursor{&table, false, table.lower_bound(first)}, {&table, true, table.erasures_before(first)}}) {
      if (cursor.load(last)) cursors.push_back(cursor);
    }
  }
  while (!cursors.empty()) {
    const Cursor& next = *std::ranges::min_element(cursors, {}, &Cursor::key);
    const Key key = next.key;
    if (!next.erases) {
      visit(key, next.table->value(next.rank));
    } else if (erased) {
      erased(key);
    }
    for (auto cursor = cursors.begin(); cursor != cursors.end();) {
      const bool ended = cursor->key == key && (++cursor->rank, !cursor->load(last));
      cursor = ended ? cursors.erase(cursor) : cursor + 1;
    }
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
