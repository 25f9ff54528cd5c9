#include "engine/lsm/workspace.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace freshet {
namespace {

// A smaller array is not worth a mapping of its own, or counting.
constexpr std::size_t kLeastMappedBytes = 512 << 10;

}  // namespace

std::shared_ptr<void> Workspace::allocate(std::size_t bytes) {
  if (bytes < kLeastMappedBytes) {
    const auto blob = std::make_shared<Blob>(bytes);
    return {blob, blob->data()};
  }
  const auto signed_bytes = static_cast<std::int64_t>(bytes);
  if (memory_left_.fetch_sub(signed_bytes) >= signed_bytes) {
    const std::shared_ptr<Mapping> memory(new Mapping(Mapping::anonymous(bytes)), [=, this](Mapping* mapping) {
      delete mapping;
      memory_left_ += signed_bytes;
    });
    return {memory, memory->bytes().data()};
  }
  memory_left_ += signed_bytes;
  const std::filesystem::path path = FileName{.number = next_file_number()}.in(folder_);
  const Descriptor file(path, O_RDWR | O_CREAT | O_EXCL);
  std::filesystem::remove(path);
  const auto memory = std::make_shared<Mapping>(Mapping::for_writing(file, bytes));
  return {memory, memory->bytes().data()};
}

void Workspace::resume(std::span<const SharedFile> committed) {
  for (const SharedFile& file : committed) files_[file->name().number] = {file, true};
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const auto number = FileName::number_at(entry.path());
    if (number && !files_.contains(*number)) std::filesystem::remove(entry.path());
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
  std::vector<std::filesystem::path> paths;
  {
    const std::lock_guard lock(mutex_);
    for (const SharedFile& file : files) {
      if (!std::exchange(files_.at(file->name().number).durable, true)) paths.push_back(file->name().in(folder_));
    }
  }
  // Starting them all first lets the file system finish them in one transaction.
  for (const auto& path : paths) Descriptor(path, O_WRONLY).start_sync();
  for (const auto& path : paths) Descriptor(path, O_WRONLY).sync();
}

void Workspace::sweep(std::span<const SharedFile> committed) {
  std::vector<std::uint64_t> named;
  for (const SharedFile& file : committed) named.push_back(file->name().number);
  std::ranges::sort(named);
  std::vector<FileName> obsolete;
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(files_, [&](const auto& entry) {
      const auto& [number, known] = entry;
      // A file that no commit has named yet may be on its way to one, for as long as anything holds it.
      if (std::ranges::binary_search(named, number) || !(known.durable || known.file.expired())) return false;
      obsolete.push_back({.number = number});
      return true;
    });
  }
  std::error_code left_for_the_next_writer;
  for (const FileName& name : obsolete) std::filesystem::remove(name.in(folder_), left_for_the_next_writer);
}

}  // namespace freshet
