#pragma once

#include <cstddef>
#include <cstdint>

namespace freshet {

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
