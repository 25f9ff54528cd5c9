#include "engine/lsm/workspace.hpp"

#include <fcntl.h>

#include <array>
#include <cstring>
#include <utility>

#include "operators/primitives/hash.hpp"

namespace freshet {
namespace {

// A smaller array is not worth a mapping of its own, or counting.
constexpr std::size_t kLeastMappedBytes = 512 << 10;
// A smaller array gains little from huge pages, and the heap can serve it from memory that has been freed.
constexpr std::size_t kLeastHugeBytes = 4 << 20;
// A long file goes to disk while it is written, so that its commit has little to wait for.
constexpr std::uint64_t kSyncBytes = 8 << 20;

}  // namespace

Workspace::~Workspace() {
  compactor_.reset();
  for (const auto& [number, known] : files_) {
    if (!known.durable) folder_.remove(FileName{.number = number}.text());
  }
}

std::shared_ptr<void> Workspace::zeros(std::size_t bytes) {
  if (bytes < kLeastMappedBytes || (bytes < kLeastHugeBytes && std::cmp_less_equal(bytes, memory_left_.load()))) {
    void* const block = std::memset(allocate(bytes), 0, bytes);
    return {block, [this, bytes](void* start) { deallocate(start, bytes); }};
  }
  const std::size_t reserved = reserve(bytes) ? bytes : 0;
  const auto release = [this, reserved](Mapping* mapping) {
    delete mapping;
    memory_left_ += static_cast<std::int64_t>(reserved);
  };
  const std::shared_ptr<Mapping> memory(new Mapping(reserved > 0 ? Mapping::anonymous(bytes) : map_file(bytes)),
                                        release);
  return {memory, memory->bytes().data()};
}

bool Workspace::reserve(std::size_t bytes) {
  const auto wanted = static_cast<std::int64_t>(bytes);
  if (memory_left_.fetch_sub(wanted) >= wanted) return true;
  memory_left_ += wanted;
  return false;
}

Mapping Workspace::map_file(std::size_t bytes) {
  const std::string name = FileName{.number = next_file_number()}.text();
  const Descriptor file(folder_, name, O_RDWR | O_CREAT | O_EXCL);
  folder_.remove(name);
  return Mapping::for_writing(file, bytes);
}

void* Workspace::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (bytes < kLeastMappedBytes || reserve(bytes)) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  Mapping mapping = map_file(bytes);
  void* const block = mapping.bytes().data();
  const std::lock_guard lock(mutex_);
  spilled_.emplace(block, std::move(mapping));
  return block;
}

void Workspace::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  if (bytes >= kLeastMappedBytes) {
    const std::lock_guard lock(mutex_);
    if (spilled_.erase(block) > 0) return;
    memory_left_ += static_cast<std::int64_t>(bytes);
  }
  std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
}

void Workspace::resume(std::span<const SharedFile> committed) {
  for (const SharedFile& file : committed) files_[file->name().number] = {file, true};
  for (const std::string& name : folder_.names()) {
    const auto number = FileName::number_in(name);
    if (number && !files_.contains(*number)) folder_.remove(name);
  }
  if (!files_.empty()) next_number_ = files_.rbegin()->first + 1;
}

SharedFile Workspace::adopt(FileName name) {
  auto file = std::make_shared<const StoreFile>(folder_, name, StoreFile::Origin::kJustWritten);
  const std::lock_guard lock(mutex_);
  files_[name.number] = {file, false};
  return file;
}

void Workspace::sync(std::span<const SharedFile> files) {
  std::vector<FileName> names;
  std::unique_lock lock(mutex_);
  for (const SharedFile& file : files) {
    if (!files_.at(file->name().number).durable) names.push_back(file->name());
  }
  lock.unlock();
  // Starting them all first lets the file system finish them in one transaction.
  for (const FileName& name : names) Descriptor(folder_, name.text(), O_WRONLY).start_sync();
  for (const FileName& name : names) Descriptor(folder_, name.text(), O_WRONLY).sync();
  lock.lock();
  for (const FileName& name : names) files_.at(name.number).durable = true;
}

void Workspace::keep_only(std::span<const SharedFile> kept) {
  compactor_.emplace(folder_);
  remove_others(kept, /*even_if_held=*/true);
}

void Workspace::require_room() {
  constexpr std::size_t kRoomBytes = 1 << 20;
  map_file(kRoomBytes);
}

void Workspace::remove_others(std::span<const SharedFile> kept, bool even_if_held) {
  std::vector<std::uint64_t> named;
  for (const SharedFile& file : kept) named.push_back(file->name().number);
  std::ranges::sort(named);
  std::vector<FileName> obsolete;
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(files_, [&](const auto& entry) {
      const auto& [number, known] = entry;
      // A file that no commit has named yet may be on its way to one, for as long as anything holds it.
      const bool is_awaited = !even_if_held && !known.durable && !known.file.expired();
      if (is_awaited || std::ranges::binary_search(named, number)) return false;
      obsolete.push_back({.number = number});
      return true;
    });
  }
  for (const FileName& name : obsolete) folder_.remove(name.text());
}

FileWriter::FileWriter(Workspace& workspace)
    : workspace_(&workspace),
      name_{.number = workspace.next_file_number()},
      file_(workspace.folder(), name_.text(), O_WRONLY | O_CREAT | O_EXCL),
      buffer_(std::make_unique_for_overwrite<std::byte[]>(kBufferBytes + 1)) {}

FileWriter::~FileWriter() {
  if (!finished_) workspace_->folder().remove(name_.text());
}

void FileWriter::begin_section(std::uint64_t id) {
  end_section();
  sections_.push_back({id, written_ + buffered_, 0});
}

void FileWriter::end_section() {
  static constexpr std::array<std::byte, kSectionAlignment> kZeros{};
  if (sections_.empty()) return;
  sections_.back().size = written_ + buffered_ - sections_.back().offset;
  append(Bytes(kZeros).first(-buffered_ % kSectionAlignment));
}

void FileWriter::append_long(Bytes bytes) {
  const std::size_t room = kBufferBytes - buffered_;
  append(bytes.first(room));
  write_blocks({buffer_.get(), std::exchange(buffered_, 0)});
  for (bytes = bytes.subspan(room); bytes.size() >= kBufferBytes; bytes = bytes.subspan(kBufferBytes)) {
    write_blocks(bytes.first(kBufferBytes));
  }
  append(bytes);
}

void FileWriter::write_blocks(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) {
    checksums_.push_back(hash64(bytes.subspan(at, std::min(kBlockBytes, bytes.size() - at))));
  }
  file_.write(bytes);
  written_ += bytes.size();
  if (written_ % kSyncBytes == 0) file_.start_sync();
}

SharedFile FileWriter::finish() {
  end_section();
  write_blocks({buffer_.get(), buffered_});
  std::ranges::sort(sections_, {}, &SectionEntry::id);
  const Bytes checksums = std::as_bytes(std::span(checksums_));
  Blob tail(checksums.begin(), checksums.end());
  freshet::append(tail, std::as_bytes(std::span(sections_)));
  freshet::append(tail, object_bytes(FileFooter{written_, sections_.size(), hash64(checksums)}));
  file_.write(tail);

  name_.bytes = written_ + tail.size();
  name_.checksum = hash64(Bytes(tail).subspan(checksums.size()));
  SharedFile file = workspace_->adopt(name_);
  finished_ = true;
  return file;
}

}  // namespace freshet
