#include "engine/lsm/store_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "freshet/errors.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet {

std::optional<std::uint64_t> FileName::number_in(const std::string& name) {
  FileName file;
  std::from_chars(name.data(), name.data() + name.size(), file.number);
  return file.text() == name ? std::optional(file.number) : std::nullopt;
}

std::string FileName::text() const { return fmt::format("{:06}.data", number); }

void report_damage(const std::filesystem::path& path, std::string_view reason) {
  throw StoreError(fmt::format("{} is damaged: {}. Restore the store from a backup, or ingest into a new one.",
                               path.string(), reason));
}

Section::Section(const StoreFile* file, std::uint64_t offset, std::uint64_t size)
    : file_(file->checked_ ? file : nullptr), data_(file->data_.data() + offset), offset_(offset), size_(size) {}

StoreFile::StoreFile(const Directory& folder, FileName name, Origin origin)
    : path_(folder.path() / name.text()), name_(name) {
  const Descriptor file(folder, name.text(), O_RDONLY);
  if (file.size() != name.bytes || name.bytes < sizeof(FileFooter)) {
    report_damage(path_, fmt::format("it has {} bytes, not {}", file.size(), name.bytes));
  }
  mapping_ = Mapping::for_reading(file, name.bytes);
  const Bytes bytes = mapping_.bytes();
  const auto footer = object_of<FileFooter>(bytes.last(sizeof(FileFooter)));
  const std::uint64_t tail = sizeof footer + std::min(footer.sections, name.bytes) * sizeof(SectionEntry);
  if (tail > name.bytes || hash64(bytes.last(tail)) != name.checksum) report_damage(path_, "its last block is wrong");

  data_ = bytes.first(footer.data_bytes);
  checksums_ = array_of<std::uint64_t>(bytes.subspan(data_.size(), name.bytes - tail - data_.size()));
  sections_ = array_of<SectionEntry>(bytes.last(tail)).first(footer.sections);
  if (origin == Origin::kDisk) checked_ = std::make_unique<std::atomic<std::uint64_t>[]>(checksums_.size() / 64 + 1);
}

Section StoreFile::section(std::uint64_t id) const {
  const auto entry = std::ranges::lower_bound(sections_, id, {}, &SectionEntry::id);
  return entry != sections_.end() && entry->id == id ? Section(this, entry->offset, entry->size) : Section();
}

void StoreFile::verify() const {
  for (std::uint64_t block = 0; block < checksums_.size(); ++block) check_block(block);
}

void StoreFile::check_block(std::uint64_t block) const {
  const Bytes rest = data_.subspan(block * kBlockBytes);
  if (hash64(rest.first(std::min(rest.size(), kBlockBytes))) != checksums_[block]) {
    report_damage(path_, fmt::format("the block at byte {} fails its checksum", block * kBlockBytes));
  }
  if (checked_) checked_[block / 64].fetch_or(std::uint64_t{1} << block % 64, std::memory_order_relaxed);
}

}  // namespace freshet
