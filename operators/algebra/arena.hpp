#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "operators/algebra/matrix.hpp"
#include "operators/primitives/bytes.hpp"

namespace freshet {

/// Hands out arrays of zeros that start on a cache line and last as long as it does. Its owner says where they lie, and
/// so can bound an operator's memory. Safe to use from any thread.
class Arena {
 public:
  /// Gives that many bytes of zeros.
  using Source = std::function<std::shared_ptr<void>(std::size_t bytes)>;

  static std::shared_ptr<void> from_heap(std::size_t bytes) {
    return std::shared_ptr<std::byte[]>(new std::byte[bytes]());
  }

  explicit Arena(Source source = from_heap) : source_(std::move(source)) {}

  template <class T>
  std::span<T> array(std::size_t size) {
    return {static_cast<T*>(allocate(size * sizeof(T))), size};
  }

  template <class T>
  Matrix<T> matrix(std::size_t rows, std::size_t columns) {
    return {array<T>(rows * columns).data(), rows, columns};
  }

  template <class T>
  std::span<const T> copy(const std::vector<T>& values) {
    const std::span<T> copied = array<T>(values.size());
    copy_items(std::span(values), copied.data());
    return copied;
  }

 private:
  // Chunks double up to this, which is small enough for the heap to serve from memory that has been freed.
  static constexpr std::size_t kChunkBytes = 2 << 20;

  void* allocate(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (std::align(kCacheLine, bytes, next_, left_) == nullptr) {
      left_ = std::max(bytes + kCacheLine, std::min(taken_, kChunkBytes));
      next_ = chunks_.emplace_back(source_(left_)).get();
      taken_ += left_;
      std::align(kCacheLine, bytes, next_, left_);
    }
    void* const start = next_;
    next_ = static_cast<std::byte*>(next_) + bytes;
    left_ -= bytes;
    return start;
  }

  Source source_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> chunks_;
  std::size_t taken_ = 0;
  void* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace freshet
