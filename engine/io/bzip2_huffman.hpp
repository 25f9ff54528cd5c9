#pragma once

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace freshet::bzip2 {

/// Reads bits, the highest of each byte first. Those past the end are zeros.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  /// `count` is from 1 to 32.
  std::uint32_t read(unsigned count) {
    refill();
    const std::uint32_t bits = peek(count);
    skip(count);
    return bits;
  }

  /// Makes the next 56 bits available to peek() and skip().
  void refill() {
    std::uint64_t word = 0;
    if (next_byte_ + sizeof word <= bytes_.size()) [[likely]] {
      std::memcpy(&word, bytes_.data() + next_byte_, sizeof word);
    } else if (next_byte_ < bytes_.size()) {
      std::memcpy(&word, bytes_.data() + next_byte_, bytes_.size() - next_byte_);
    }
    window_ |= be64toh(word) >> held_;
    next_byte_ += (63 - held_) / 8;
    held_ |= 56;
  }

  std::uint32_t peek(unsigned count) const { return static_cast<std::uint32_t>(window_ >> (64 - count)); }

  void skip(unsigned count) {
    window_ <<= count;
    held_ -= count;
  }

  std::uint64_t bits_read() const { return next_byte_ * 8 - held_; }

 private:
  std::string_view bytes_;
  std::size_t next_byte_ = 0;
  std::uint64_t window_ = 0;
  unsigned held_ = 0;  ///< Bits at the top of the window.
};

/// A canonical Huffman code. Lengths that make no proper code give wrong symbols, which the block's checksum finds.
class HuffmanCode {
 public:
  static constexpr unsigned kMaxLength = 20;
  static constexpr unsigned kMaxSymbols = 258;

  /// Each symbol's length is from 1 to kMaxLength.
  explicit HuffmanCode(std::span<const std::uint8_t> lengths) {
    const auto symbols = static_cast<std::uint16_t>(lengths.size());
    std::uint32_t code = 0;
    std::uint32_t rank = 0;
    for (std::uint16_t length = 1; length <= kMaxLength; ++length, code *= 2) {
      ranges_[length] = {.first_code = code, .first_rank = rank};
      for (std::uint16_t symbol = 0; symbol < symbols; ++symbol) {
        if (lengths[symbol] != length || code >> length != 0) continue;
        if (length <= kShortBits) {
          std::fill_n(&short_codes_[code << (kShortBits - length)], 1 << (kShortBits - length), Entry{symbol, length});
        }
        by_rank_[rank++] = symbol;
        ++ranges_[length].count;
        ++code;
      }
    }
  }

  /// Returns kMaxSymbols for bits that are no code.
  unsigned read(BitReader& bits) const {
    bits.refill();
    Entry entry = short_codes_[bits.peek(kShortBits)];
    if (entry.length == 0) entry = find_long(bits.peek(kMaxLength));
    bits.skip(entry.length);
    return entry.symbol;
  }

 private:
  /// Nearly every code in use is this short, and a block's six tables still fit the first cache.
  static constexpr unsigned kShortBits = 10;

  struct Entry {
    std::uint16_t symbol = 0;
    std::uint16_t length = 0;
  };

  /// The codes of one length, which are consecutive.
  struct Range {
    std::uint32_t first_code = 0;
    std::uint32_t first_rank = 0;
    std::uint32_t count = 0;
  };

  Entry find_long(std::uint32_t bits) const {
    for (std::uint16_t length = kShortBits + 1; length <= kMaxLength; ++length) {
      const Range& range = ranges_[length];
      const std::uint32_t index = (bits >> (kMaxLength - length)) - range.first_code;
      if (index < range.count) return {by_rank_[range.first_rank + index], length};
    }
    return {kMaxSymbols, kMaxLength};
  }

  std::array<Entry, 1 << kShortBits> short_codes_{};
  std::array<Range, kMaxLength + 1> ranges_{};
  std::array<std::uint16_t, kMaxSymbols> by_rank_{};
};

}  // namespace freshet::bzip2
