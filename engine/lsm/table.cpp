#include "engine/lsm/table.hpp"

#include <bit>

namespace freshet {
namespace {

std::size_t count_below(auto keys, Key bound) {
  std::size_t count = 0;
  for (const Key key : keys) count += key < bound ? 1 : 0;
  return count;
}

}  // namespace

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
  // Most buckets have a few keys, which are counted with no branch to predict.
  constexpr std::uint32_t kMostCounted = 16;
  const std::uint32_t count = ends[1] - ends[0];
  if (count > kMostCounted) return first_rank(ends[0], ends[1], [&](std::size_t rank) { return key(rank) >= wanted; });
  return ends[0] + (narrow_keys_ ? count_below(keys_.items<std::uint32_t>(ends[0], count), wanted - shape_.first)
                                 : count_below(keys_.items<Key>(ends[0], count), wanted));
}

std::optional<Bytes> Table::find(Key wanted) const {
  if (wanted < shape_.first) return std::nullopt;
  const std::size_t rank = lower_bound(wanted);
  return rank < size() && key(rank) == wanted ? std::optional(value(rank)) : std::nullopt;
}

void Table::prefetch(Key wanted, int step) const {
  if (size() == 0 || wanted < shape_.first || wanted > shape_.last) return;
  std::size_t rank = wanted - shape_.first;
  if (!consecutive()) {
    const std::size_t bucket = rank >> shape_.shift;
    if (step == 0) return __builtin_prefetch(buckets_.address(bucket * sizeof(std::uint32_t)));
    rank = buckets_.items<std::uint32_t>(bucket, 1)[0];
    __builtin_prefetch(keys_.address(rank * (narrow_keys_ ? sizeof(std::uint32_t) : sizeof(Key))));
  }
  if (!narrow_offsets_) return __builtin_prefetch(values_.address(offsets_.size() == 0 ? rank * width_ : 0));
  if (step < 2) return __builtin_prefetch(offsets_.address(rank * sizeof(std::uint32_t)));
  __builtin_prefetch(values_.address(offsets_.items<std::uint32_t>(rank, 1)[0]));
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
