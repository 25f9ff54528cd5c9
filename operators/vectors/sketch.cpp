#include "operators/vectors/sketch.hpp"

#include <algorithm>
#include <bit>

#include "operators/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/vectors/sketch.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void sketch_of(std::span<const Half> vector, std::span<const float> centre, std::span<std::uint64_t> sketch) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> halves;
  std::ranges::fill(sketch, 0);
  for (std::size_t i = 0; i < vector.size(); i += hn::Lanes(d)) {
    const auto values = hn::PromoteTo(d, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(&vector[i])));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Gt(values, hn::LoadU(d, &centre[i])), reinterpret_cast<std::uint8_t*>(&bits));
    sketch[i / 64] |= bits << i % 64;
  }
}

template <std::size_t kWords>
HWY_INLINE void count_differences(std::span<const std::uint64_t, kWords> query, const std::uint64_t* sketch,
                                  std::span<std::uint16_t> distances) {
  constexpr std::size_t kWordsAhead = 256;
  for (std::uint16_t& distance : distances) {
    hwy::Prefetch(sketch + kWordsAhead);
    int differences = 0;
#pragma GCC unroll 8
    for (const std::uint64_t word : query) differences += std::popcount(word ^ *sketch++);
    distance = static_cast<std::uint16_t>(differences);
  }
}

void distances_of(std::span<const std::uint64_t> query, const std::uint64_t* sketches, std::span<std::uint16_t> out) {
  constexpr std::size_t kUsualWords = sketch_words(300);
  if (query.size() == kUsualWords) return count_differences(query.first<kUsualWords>(), sketches, out);
  count_differences(query, sketches, out);
}

std::size_t find_within(std::span<const std::uint16_t> distances, std::size_t at, std::uint16_t most) {
  const hn::ScalableTag<std::uint16_t> d;
  for (; at + hn::Lanes(d) <= distances.size(); at += hn::Lanes(d)) {
    const auto values = hn::LoadU(d, &distances[at]);
    const auto within = hn::Eq(values, hn::Min(values, hn::Set(d, most)));
    if (!hn::AllFalse(d, within)) return at + static_cast<std::size_t>(hn::FindFirstTrue(d, within));
  }
  while (at < distances.size() && distances[at] > most) ++at;
  return at;
}

}  // namespace freshet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet {

HWY_EXPORT(sketch_of);
HWY_EXPORT(distances_of);
HWY_EXPORT(find_within);

void make_sketch(std::span<const Half> vector, std::span<const float> centre, std::span<std::uint64_t> sketch) {
  HWY_DYNAMIC_DISPATCH(sketch_of)(vector, centre, sketch);
}

void sketch_distances(std::span<const std::uint64_t> query, std::span<const std::uint64_t> sketches,
                      std::span<std::uint16_t> distances) {
  HWY_DYNAMIC_DISPATCH(distances_of)(query, sketches.data(), distances);
}

std::size_t next_within(std::span<const std::uint16_t> distances, std::size_t from, std::uint16_t most) {
  return HWY_DYNAMIC_DISPATCH(find_within)(distances, from, most);
}

}  // namespace freshet
#endif
