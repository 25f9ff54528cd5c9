#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "operators/primitives/bytes.hpp"

namespace freshet {

/// An open file of a store. Every failure is a StoreError that names it.
class Descriptor {
 public:
  Descriptor(std::filesystem::path path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return descriptor_; }
  std::uint64_t size() const;
  void write(Bytes bytes) const;
  /// Starts writing to disk, and does not wait.
  void start_sync() const;
  void sync() const;
  /// Reserves disk space, so that a full disk is an error here and not a signal later.
  void reserve(std::uint64_t bytes) const;
  /// Takes the file's advisory lock for as long as this lives, unless another has it.
  bool try_lock() const;

  /// Reports errno.
  [[noreturn]] void fail(std::string_view action) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// Mapped memory.
class Mapping {
 public:
  Mapping() = default;
  static Mapping for_reading(const Descriptor& file, std::size_t bytes);
  static Mapping for_writing(const Descriptor& file, std::size_t bytes);
  /// Zeros, in huge pages where the kernel allows.
  static Mapping anonymous(std::size_t bytes);

  std::span<std::byte> bytes() const { return {data_.get(), data_.get_deleter().bytes}; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* data) const;
  };
  static Mapping of(const Descriptor& file, std::size_t bytes, int protection);
  Mapping(void* data, std::size_t bytes) : data_(static_cast<std::byte*>(data), Unmap{bytes}) {}

  std::unique_ptr<std::byte, Unmap> data_{nullptr, Unmap{0}};
};

}  // namespace freshet
