#include "engine/lsm/table.hpp"

namespace freshet {

Table::Table(const StoreFile& file, TableId id) {
  const auto part = [&](TablePart wanted) { return file.section(section_of(id, wanted)); };
  const Section shape = part(TablePart::kShape);
  if (shape.size() == 0) return;
  shape_ = object_of<TableShape>(shape.all());
  values_ = part(TablePart::kValues);
  keys_ = part(TablePart::kKeys);
  buckets_ = part(TablePart::kBuckets);
  offsets_ = part(TablePart::kOffsets);
  erased_ = part(TablePart::kErased);
  width_ = shape_.size == 0 ? 0 : values_.size() / shape_.size;
}

std::size_t Table::lower_bound(Key wanted) const {
  if (wanted <= shape_.first) return 0;
  if (wanted > shape_.last) return size();
  if (consecutive()) return wanted - shape_.first;
  const auto ends = buckets_.items<std::uint32_t>((wanted - shape_.first) >> shape_.shift, 2);
  std::size_t low = ends[0];
  for (std::size_t high = ends[1]; low < high;) {
    const std::size_t middle = (low + high) / 2;
    key(middle) < wanted ? low = middle + 1 : high = middle;
  }
  return low;
}

std::optional<Bytes> Table::find(Key wanted) const {
  if (wanted < shape_.first) return std::nullopt;
  const std::size_t rank = lower_bound(wanted);
  return rank < size() && key(rank) == wanted ? std::optional(value(rank)) : std::nullopt;
}

std::size_t Table::erasures_before(Key wanted) const {
  std::size_t low = 0;
  for (std::size_t high = erasures(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    erased_key(middle) < wanted ? low = middle + 1 : high = middle;
  }
  return low;
}

bool Table::erases(Key wanted) const {
  const std::size_t rank = erasures_before(wanted);
  return rank < erasures() && erased_key(rank) == wanted;
}

}  // namespace freshet
