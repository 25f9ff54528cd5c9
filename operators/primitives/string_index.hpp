#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "operators/primitives/hash.hpp"

namespace freshet {

/// Numbers distinct strings from 0. Nearly all words fit in a slot of its table, so a lookup reads one cache line.
class StringIndex {
 public:
  /// A string as the table holds it: up to 11 bytes and their number, or else a hash.
  class Probe {
   public:
    /// How many bytes from its start a padded string must have.
    static constexpr std::size_t kPadding = 12;

    Probe() = default;
    static Probe of(std::string_view text);
    static Probe of_padded(std::string_view text) {
      if (text.size() >= kPadding) return of_long(text);
      Probe probe;
      std::memcpy(&probe.head_, text.data(), sizeof probe.head_);
      std::memcpy(&probe.tail_, text.data() + sizeof probe.head_, sizeof probe.tail_);
      const Bits mask = kFirstBytes[text.size()];
      probe.head_ &= static_cast<std::uint64_t>(mask);
      probe.tail_ = (probe.tail_ & static_cast<std::uint32_t>(mask >> 64)) | size_mark(text.size());
      return probe;
    }

   private:
    friend class StringIndex;
    using Bits = unsigned __int128;

    static constexpr auto kFirstBytes = [] {
      std::array<Bits, kPadding> masks{};
      for (std::size_t size = 0; size < kPadding; ++size) masks[size] = (Bits{1} << 8 * size) - 1;
      return masks;
    }();

    static constexpr std::uint32_t size_mark(std::size_t size) { return static_cast<std::uint32_t>(size + 1) << 24; }
    static Probe of_long(std::string_view text);

    std::uint64_t head_ = 0;
    std::uint32_t tail_ = 0;  // Never 0 for a string.
    std::uint32_t number_ = 0;
  };

  StringIndex() : StringIndex(0) {}
  explicit StringIndex(std::size_t expected, std::pmr::memory_resource* memory = std::pmr::new_delete_resource());

  std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size() - 1); }
  std::string_view operator[](std::uint32_t number) const {
    return {texts_.data() + ends_[number], ends_[number + 1] - ends_[number]};
  }
  Probe probe_of(std::uint32_t number) const {
    const bool is_padded = ends_[number] + Probe::kPadding <= texts_.size();
    return is_padded ? Probe::of_padded((*this)[number]) : Probe::of((*this)[number]);
  }
  std::size_t bytes() const { return slots_.size() * sizeof(Probe) + texts_.capacity() + ends_.capacity() * 8; }

  /// GCC sees no effect in a function that only prefetches, and drops any call that it has not inlined early.
  [[gnu::always_inline]] void prefetch(const Probe& probe) const { __builtin_prefetch(&slots_[home(probe)]); }

  /// The string's number, which is the former size() if it is new.
  std::uint32_t intern(std::string_view text) { return intern(text, Probe::of(text)); }
  std::uint32_t intern(std::string_view text, const Probe& probe) {
    for (std::size_t at = home(probe);; at = (at + 1) & (slots_.size() - 1)) {
      const Probe& slot = slots_[at];
      if (((slot.head_ ^ probe.head_) | (slot.tail_ ^ probe.tail_)) == 0 &&
          (text.size() < Probe::kPadding || (*this)[slot.number_] == text)) {
        return slot.number_;
      }
      if (slot.tail_ == 0) return insert(text, probe, at);
    }
  }

 private:
  std::size_t home(const Probe& probe) const {
    const std::uint64_t mixed = probe.head_ * kGoldenRatio + probe.tail_;
    return (mixed ^ mixed >> 32) * kGoldenRatio >> shift_;
  }
  std::uint32_t insert(std::string_view text, const Probe& probe, std::size_t at);
  void resize(std::size_t slots);

  std::pmr::vector<Probe> slots_;
  unsigned shift_ = 0;
  std::pmr::string texts_;
  std::pmr::vector<std::size_t> ends_;
};

}  // namespace freshet
