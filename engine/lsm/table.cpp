#include "engine/lsm/table.hpp"

#include <bit>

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
  narrow_keys_ = keys_.size() == size() * sizeof(std::uint32_t);
  narrow_offsets_ = offsets_.size() == (size() + 1) * sizeof(std::uint32_t);
}

std::size_t Table::lower_bound(Key wanted) const {
  if (wanted <= shape_.first) return 0;
  if (wanted > shape_.last) return size();
  if (consecutive()) return wanted - shape_.first;
  const auto ends = buckets_.items<std::uint32_t>((wanted - shape_.first) >> shape_.shift, 2);
  return first_rank(ends[0], ends[1], [&](std::size_t rank) { return key(rank) >= wanted; });
}

std::optional<Bytes> Table::find(Key wanted) const {
  if (wanted < shape_.first) return std::nullopt;
  const std::size_t rank = lower_bound(wanted);
  return rank < size() && key(rank) == wanted ? std::optional(value(rank)) : std::nullopt;
}

std::size_t Table::erasures_before(Key wanted) const {
  return first_rank(0, erasures(), [&](std::size_t rank) { return erased_key(rank) >= wanted; });
}

bool Table::erases(Key wanted) const {
  const std::size_t rank = erasures_before(wanted);
  return rank < erasures() && erased_key(rank) == wanted;
}

TableBuilder::TableBuilder(FileWriter& file, TableId id, std::size_t capacity)
    : file_(&file), id_(id), keys_(file.workspace().scratch<Key>(capacity)) {
  file.begin_section(section_of(id, TablePart::kValues));
}

void TableBuilder::add(Key key, Bytes value) {
  if (size_ == 0) first_width_ = value.size();
  if (offsets_.empty() && value.size() != first_width_) {
    offsets_ = file_->workspace().scratch<std::uint64_t>(keys_.size() + 1);
    for (std::size_t rank = 0; rank <= size_; ++rank) offsets_[rank] = rank * first_width_;
  }
  if (!offsets_.empty()) offsets_[size_ + 1] = offsets_[size_] + value.size();
  keys_[size_++] = key;
  file_->append(value);
}

void TableBuilder::finish() {
  TableShape shape;
  if (size_ > 0) shape = {.size = size_, .first = keys_[0], .last = keys_[size_ - 1]};
  if (size_ > 0 && shape.last - shape.first != size_ - 1) {
    write_sorted(TablePart::kKeys, keys_.first(size_));
    write_buckets(shape);
  }
  if (!offsets_.empty()) write_sorted(TablePart::kOffsets, offsets_.first(size_ + 1));
  if (!erased_.empty()) file_->add_section(section_of(id_, TablePart::kErased), std::as_bytes(std::span(erased_)));
  file_->add_section(section_of(id_, TablePart::kShape), object_bytes(shape));
}

void TableBuilder::write_sorted(TablePart part, std::span<const std::uint64_t> numbers) {
  file_->begin_section(section_of(id_, part));
  if (numbers.back() - numbers.front() > ~std::uint32_t{0}) return file_->append(std::as_bytes(numbers));
  for (const std::uint64_t number : numbers) {
    file_->append(object_bytes(static_cast<std::uint32_t>(number - numbers.front())));
  }
}

void TableBuilder::write_buckets(TableShape& shape) {
  constexpr std::size_t kKeysPerBucket = 4;
  const auto range_bits = std::bit_width(shape.last - shape.first);
  shape.shift = range_bits - std::min(range_bits, std::bit_width(size_ / kKeysPerBucket + 1));
  const auto buckets = file_->workspace().scratch<std::uint32_t>(((shape.last - shape.first) >> shape.shift) + 2);
  for (const Key key : keys_.first(size_)) ++buckets[((key - shape.first) >> shape.shift) + 1];
  for (std::size_t i = 1; i < buckets.size(); ++i) buckets[i] += buckets[i - 1];
  file_->add_section(section_of(id_, TablePart::kBuckets), std::as_bytes(buckets));
}

}  // namespace freshet
