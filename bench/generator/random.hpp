#pragma once

#include <cstdint>
#include <limits>

namespace freshet::generator {

/// Wang Yi's wyrand, which takes one multiplication a number. Every word needs several.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    state_ += 0xa0761d6478bd642f;
    const __uint128_t product = static_cast<__uint128_t>(state_) * (state_ ^ 0xe7037ed1a0b428db);
    return static_cast<result_type>(product >> 64) ^ static_cast<result_type>(product);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(static_cast<std::int64_t>((*this)() >> 11)) * 0x1p-53; }

  bool chance(double probability) { return (*this)() < static_cast<result_type>(probability * 0x1p64); }

  /// In [0, bound).
  std::uint32_t below(std::uint32_t bound) { return ((*this)() >> 32) * bound >> 32; }

 private:
  std::uint64_t state_;
};

}  // namespace freshet::generator
