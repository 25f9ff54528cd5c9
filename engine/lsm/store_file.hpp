#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "engine/lsm/posix.hpp"
#include "operators/primitives/bytes.hpp"

namespace freshet {

/// A file is its sections, a checksum for each block of them, a SectionEntry for each section, and a FileFooter.
inline constexpr std::size_t kBlockBytes = 4096;
inline constexpr std::size_t kSectionAlignment = 64;

struct SectionEntry {
  std::uint64_t id;
  std::uint64_t offset;
  std::uint64_t size;
};

struct FileFooter {
  std::uint64_t data_bytes;
  std::uint64_t sections;
  std::uint64_t content;  ///< A hash of the checksums, which tells apart files of one shape.
};

/// How a manifest names a file.
struct FileName {
  std::uint64_t number = 0;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;  ///< Of the section entries and the footer.

  /// The number of the file of that name, if it is a store's.
  static std::optional<std::uint64_t> number_in(const std::string& name);
  /// In the store's folder.
  std::string text() const;
  bool operator==(const FileName&) const = default;
};

/// Throws the StoreError that names a damaged file.
[[noreturn]] void report_damage(const std::filesystem::path& path, std::string_view reason);

class StoreFile;

/// A stretch of a file, which must outlive it. Reading checks the blocks that it touches, once.
class Section {
 public:
  Section() = default;
  Section(const StoreFile* file, std::uint64_t offset, std::uint64_t size);

  std::uint64_t size() const { return size_; }
  Bytes read(std::uint64_t offset, std::uint64_t size) const;
  /// Unchecked, so only for a prefetch.
  const std::byte* address(std::uint64_t offset) const { return data_ + offset; }
  Bytes all() const { return read(0, size_); }

  /// The section as an array of T: `count` of them from `first`.
  template <class T>
  std::span<const T> items(std::uint64_t first, std::uint64_t count) const {
    return array_of<T>(read(first * sizeof(T), count * sizeof(T)));
  }

 private:
  const StoreFile* file_ = nullptr;  // Null if there is nothing to check.
  const std::byte* data_ = nullptr;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
};

/// An immutable, mapped file of numbered sections. Opening it reads only its end. Safe to use from any thread.
class StoreFile {
 public:
  enum class Origin { kDisk, kJustWritten };

  /// Throws StoreError if the file is missing or is not what the name says.
  StoreFile(const Directory& folder, FileName name, Origin origin);

  const FileName& name() const { return name_; }
  /// Empty if there is none.
  Section section(std::uint64_t id) const;
  /// Checks every block, whatever was checked before.
  void verify() const;

 private:
  friend class Section;

  void check(std::uint64_t offset, std::uint64_t size) const {
    if (size == 0) return;
    for (std::uint64_t block = offset / kBlockBytes; block <= (offset + size - 1) / kBlockBytes; ++block) {
      if ((checked_[block / 64].load(std::memory_order_relaxed) >> block % 64 & 1) == 0) check_block(block);
    }
  }
  void check_block(std::uint64_t block) const;

  std::filesystem::path path_;
  FileName name_;
  Mapping mapping_;
  Bytes data_;
  std::span<const std::uint64_t> checksums_;
  std::span<const SectionEntry> sections_;
  std::unique_ptr<std::atomic<std::uint64_t>[]> checked_;  // A bit for each block; null if none needs checking.
};

using SharedFile = std::shared_ptr<const StoreFile>;

inline Bytes Section::read(std::uint64_t offset, std::uint64_t size) const {
  if (file_ != nullptr) file_->check(offset_ + offset, size);
  return {data_ + offset, size};
}

}  // namespace freshet
