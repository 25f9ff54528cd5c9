#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace freshet {

/// Stored data, viewed in place.
using Bytes = std::span<const std::byte>;
using Blob = std::vector<std::byte>;

inline Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// The bytes must be aligned for T.
template <class T>
std::span<const T> array_of(Bytes bytes) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
Bytes object_bytes(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return std::as_bytes(std::span(&value, 1));
}

/// The T at the front of the bytes, which need no alignment.
template <class T>
T object_of(Bytes bytes) {
  static_assert(std::is_trivially_copyable_v<T>);
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

/// Returns the end of the copy. GCC 12's std::ranges::copy moves constant items one at a time (bug 116754).
template <class T>
T* copy_items(std::span<const T> items, T* to) {
  return std::copy(items.begin(), items.end(), to);
}

inline void append(Blob& blob, Bytes bytes) { blob.insert(blob.end(), bytes.begin(), bytes.end()); }

// LEB128, for the small gaps that most of a segment consists of.

inline constexpr std::size_t kMaxVarintBytes = 5;

inline void put_varint(std::byte*& out, std::uint32_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<std::byte>(value | 0x80);
  *out++ = static_cast<std::byte>(value);
}

inline std::uint32_t get_varint(const std::byte*& in) {
  std::uint32_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint32_t>(*in++);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

}  // namespace freshet
