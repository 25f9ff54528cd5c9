#include "operators/algebra/sketch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "operators/primitives/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/algebra/sketch.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void sketch_of(std::span<const float> vector, std::span<const float> centre, std::span<std::uint64_t> sketch) {
  const hn::ScalableTag<float> d;
  std::ranges::fill(sketch, 0);
  for (std::size_t i = 0; i < vector.size(); i += hn::Lanes(d)) {
    const auto values = hn::LoadU(d, &vector[i]);
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Gt(values, hn::LoadU(d, &centre[i])), reinterpret_cast<std::uint8_t*>(&bits));
    sketch[i / 64] |= bits << i % 64;
  }
}

// Sketches lie end to end, so a register holds parts of several. The probe is repeated to match a group of them.
constexpr std::size_t kGroup = 8;

template <std::size_t kWords>
HWY_INLINE void weigh_groups(std::span<const ProbeWord, kWords> probe, const std::uint64_t* sketches,
                             std::span<std::uint16_t> distances) {
  constexpr std::size_t kWordsAhead = 256;
  const hn::CappedTag<std::uint64_t, kGroup> d;
  const std::size_t width = probe.size();
  const std::size_t words = kGroup * width;
  std::vector<std::uint64_t> memory(4 * words);
  std::uint64_t* const above = memory.data();
  std::uint64_t* const ones = above + words;
  std::uint64_t* const twos = ones + words;
  std::uint64_t* const sums = twos + words;
  for (std::size_t i = 0; i < words; ++i) {
    const ProbeWord& word = probe[i % width];
    std::tie(above[i], ones[i], twos[i]) = std::tie(word.above, word.ones, word.twos);
  }
  for (std::size_t first = 0; first < distances.size(); first += kGroup, sketches += words) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < words; i += hn::Lanes(d)) {
      hwy::Prefetch(sketches + i + kWordsAhead);
      const auto differing = hn::Xor(hn::LoadU(d, sketches + i), hn::LoadU(d, above + i));
      const auto light = hn::PopulationCount(hn::And(differing, hn::LoadU(d, ones + i)));
      const auto heavy = hn::PopulationCount(hn::And(differing, hn::LoadU(d, twos + i)));
      hn::StoreU(hn::Add(light, hn::Add(heavy, heavy)), d, sums + i);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kGroup; ++i) {
      distances[first + i] = static_cast<std::uint16_t>(std::reduce(sums + i * width, sums + (i + 1) * width));
    }
  }
}

#if HWY_TARGET == HWY_AVX3
// As weigh_groups(), for at most eight words, with instructions that Highway 1.0 leaves out by default. A group's sums
// for each word are packed into the bytes of one register, and shuffled so that each sketch's share a lane.
template <std::size_t kWords>
__attribute__((target(HWY_TARGET_STR ",avx512vpopcntdq,avx512vbmi"))) void weigh_groups_packed(
    std::span<const ProbeWord, kWords> probe, const std::uint64_t* sketches, std::span<std::uint16_t> distances) {
  constexpr std::size_t kWordsAhead = 256;
  constexpr int kDiffersUnderMask = 0x28;  // The truth table of (a ^ b) & c.
  const std::size_t width = probe.size();
  alignas(64) std::uint64_t above[kGroup * kGroup];
  alignas(64) std::uint64_t ones[kGroup * kGroup];
  alignas(64) std::uint64_t twos[kGroup * kGroup];
  alignas(64) std::uint8_t sources[kGroup * kGroup]{};
  __mmask64 used = 0;
  for (std::size_t i = 0; i < kGroup * width; ++i) {
    const ProbeWord& word = probe[i % width];
    std::tie(above[i], ones[i], twos[i]) = std::tie(word.above, word.ones, word.twos);
    const std::size_t target = i / width * kGroup + i % width;
    sources[target] = static_cast<std::uint8_t>(i % kGroup * kGroup + width - 1 - i / kGroup);
    used |= std::uint64_t{1} << target;
  }
  using Lanes = std::uint64_t __attribute__((vector_size(64)));
  for (std::size_t first = 0; first < distances.size(); first += kGroup, sketches += kGroup * width) {
    Lanes packed{};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kGroup * width; i += kGroup) {
      hwy::Prefetch(sketches + i + kWordsAhead);
      const __m512i bits = _mm512_loadu_si512(sketches + i);
      const __m512i own = _mm512_load_si512(above + i);
      const __m512i light = _mm512_ternarylogic_epi64(bits, own, _mm512_load_si512(ones + i), kDiffersUnderMask);
      const __m512i heavy = _mm512_ternarylogic_epi64(bits, own, _mm512_load_si512(twos + i), kDiffersUnderMask);
      packed = (packed << 8) + Lanes(_mm512_popcnt_epi64(light)) + 2 * Lanes(_mm512_popcnt_epi64(heavy));
    }
    const __m512i by_sketch = _mm512_maskz_permutexvar_epi8(used, _mm512_load_si512(sources), __m512i(packed));
    _mm512_mask_cvtepi64_storeu_epi16(&distances[first], 0xFF, _mm512_sad_epu8(by_sketch, _mm512_setzero_si512()));
  }
}
#endif

template <std::size_t kWords>
void weigh(std::span<const ProbeWord, kWords> probe, const std::uint64_t* sketches,
           std::span<std::uint16_t> distances) {
#if HWY_TARGET == HWY_AVX3
  if (probe.size() <= kGroup && __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vbmi")) {
    return weigh_groups_packed(probe, sketches, distances);
  }
#endif
  weigh_groups(probe, sketches, distances);
}

void distances_of(std::span<const ProbeWord> probe, const std::uint64_t* sketches, std::span<std::uint16_t> out) {
  constexpr std::size_t kUsualWords = sketch_words(300);
  const std::size_t grouped = out.size() / kGroup * kGroup;
  if (probe.size() == kUsualWords) {
    weigh(probe.first<kUsualWords>(), sketches, out.first(grouped));
  } else {
    weigh(probe, sketches, out.first(grouped));
  }
  sketches += grouped * probe.size();
  for (std::uint16_t& distance : out.subspan(grouped)) {
    int sum = 0;
    for (const ProbeWord& word : probe) {
      const std::uint64_t differing = word.above ^ *sketches++;
      sum += std::popcount(differing & word.ones) + 2 * std::popcount(differing & word.twos);
    }
    distance = static_cast<std::uint16_t>(sum);
  }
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

void make_sketch(std::span<const float> vector, std::span<const float> centre, std::span<std::uint64_t> sketch) {
  HWY_DYNAMIC_DISPATCH(sketch_of)(vector, centre, sketch);
}

std::vector<ProbeWord> make_probe(std::span<const float> query, std::span<const float> centre) {
  constexpr float kStepsPerDeviation = 1.5F;  // Loses least of a normal distribution.
  float squares = 0;
  for (std::size_t i = 0; i < query.size(); ++i) squares += (query[i] - centre[i]) * (query[i] - centre[i]);
  const float steps = squares > 0 ? kStepsPerDeviation * std::sqrt(static_cast<float>(query.size()) / squares) : 0;
  std::vector<ProbeWord> probe(sketch_words(query.size()));
  for (std::size_t i = 0; i < query.size(); ++i) {
    const auto weight = static_cast<std::uint64_t>(std::fmin(std::round(std::abs(query[i] - centre[i]) * steps), 3.0F));
    ProbeWord& word = probe[i / 64];
    word.above |= std::uint64_t{query[i] > centre[i]} << i % 64;
    word.ones |= weight % 2 << i % 64;
    word.twos |= weight / 2 << i % 64;
  }
  return probe;
}

void sketch_distances(std::span<const ProbeWord> probe, std::span<const std::uint64_t> sketches,
                      std::span<std::uint16_t> distances) {
  HWY_DYNAMIC_DISPATCH(distances_of)(probe, sketches.data(), distances);
}

std::size_t next_within(std::span<const std::uint16_t> distances, std::size_t from, std::uint16_t most) {
  return HWY_DYNAMIC_DISPATCH(find_within)(distances, from, most);
}

}  // namespace freshet
#endif
