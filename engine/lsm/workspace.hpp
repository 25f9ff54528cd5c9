#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "engine/lsm/posix.hpp"
#include "engine/lsm/store_file.hpp"

namespace freshet {

/// An array of zeros to work in, which lives while any copy does.
template <class T>
class Scratch : public std::span<T> {
 public:
  Scratch() = default;
  Scratch(std::shared_ptr<void> memory, std::size_t size)
      : std::span<T>(static_cast<T*>(memory.get()), size), memory_(std::move(memory)) {}

 private:
  std::shared_ptr<void> memory_;
};

/// Where a writer puts things: new files in the store's folder, and large arrays. Safe to use from any thread.
class Workspace {
 public:
  /// Arrays beyond `memory` bytes in all are mapped files, which the kernel can evict.
  Workspace(std::filesystem::path folder, std::uint64_t memory) : folder_(std::move(folder)), memory_left_(memory) {}

  const std::filesystem::path& folder() const { return folder_; }

  /// Must not outlive this.
  template <class T>
  Scratch<T> scratch(std::size_t size) {
    return {allocate(size * sizeof(T)), size};
  }

  /// Takes over the files of the last commit, and removes any others that a writer left.
  void resume(std::span<const SharedFile> committed);

  std::uint64_t next_file_number() { return next_number_++; }
  /// Opens a file that has just been written.
  SharedFile adopt(FileName name);

  /// Makes the files durable, ahead of a commit that names them.
  void sync(std::span<const SharedFile> files);
  /// After that commit, removes the files that no epoch to come can name.
  void sweep(std::span<const SharedFile> committed);

 private:
  struct Known {
    std::weak_ptr<const StoreFile> file;
    bool durable = false;
  };

  std::shared_ptr<void> allocate(std::size_t bytes);

  std::filesystem::path folder_;
  std::atomic<std::int64_t> memory_left_;
  std::atomic<std::uint64_t> next_number_ = 1;
  std::mutex mutex_;
  std::map<std::uint64_t, Known> files_;
};

}  // namespace freshet
