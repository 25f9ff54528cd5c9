#pragma once

#include <cstddef>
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

inline void append(Blob& blob, Bytes bytes) { blob.insert(blob.end(), bytes.begin(), bytes.end()); }

}  // namespace freshet
