#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "operators/primitives/bytes.hpp"

namespace freshet {

/// 2⁶⁴ over the golden ratio. Its multiples spread any run of numbers evenly over their top bits.
inline constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

// XXH3. These values are in every store, so they can never change.

std::uint64_t hash64(Bytes bytes);
inline std::uint64_t hash64(std::string_view text) { return hash64(bytes_of(text)); }

/// A 128-bit hash. Sums of digests identify sets, whatever the order of their members.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  Digest& operator+=(const Digest& other) {
    low += other.low;
    high += other.high + (low < other.low ? 1 : 0);
    return *this;
  }
  Digest& operator-=(const Digest& other) {
    high -= other.high + (low < other.low ? 1 : 0);
    low -= other.low;
    return *this;
  }
  bool operator==(const Digest&) const = default;

  std::string hex() const;
};

/// The digest of a sequence of fields.
class Digester {
 public:
  Digester& add(Bytes field);
  Digester& add(std::string_view field) { return add(bytes_of(field)); }
  Digest digest() const { return digest_; }

 private:
  Digest digest_;
};

}  // namespace freshet
