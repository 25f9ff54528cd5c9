#include "engine/io/bzip2_block.hpp"

#include <isa-l/crc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <optional>
#include <vector>

#include "engine/io/bzip2_huffman.hpp"
#include "engine/io/bzip2_unsort.hpp"

// To make a block, bzip2 shortens the text's runs, sorts it, gives each byte its rank among those used most recently,
// counts the runs of rank 0, and writes each group of these symbols in one of a few Huffman codes.

namespace freshet::bzip2 {
namespace {

constexpr std::size_t kMaxColumnBytes = 900'000;
constexpr unsigned kMaxCodes = 6;
constexpr unsigned kSymbolsInGroup = 50;
/// After this many equal bytes comes the number of further ones.
constexpr std::size_t kRunBytes = 4;

/// The bytes of a block, in the order of their last use. The first few, which most ranks name, stay in registers.
class RecentBytes {
 public:
  explicit RecentBytes(std::span<std::uint8_t, 256> bytes) : tail_(&bytes[kHeadBytes]) {
    for (unsigned rank = kHeadBytes; rank-- > 0;) head_ = head_ << 8 | bytes[rank];
  }

  std::uint8_t move_to_front(unsigned rank) {
    if (rank < kHeadBytes) [[likely]] {
      const auto byte = static_cast<std::uint8_t>(head_ >> 8 * rank);
      head_ ^= (head_ ^ (head_ << 8 | byte)) & kUpToRank[rank];
      return byte;
    }
    const std::uint8_t byte = tail_[rank - kHeadBytes];
    std::memmove(tail_ + 1, tail_, rank - kHeadBytes);
    tail_[0] = static_cast<std::uint8_t>(head_ >> 8 * (kHeadBytes - 1));
    head_ = head_ << 8 | byte;
    return byte;
  }

 private:
  using Head = unsigned __int128;
  static constexpr unsigned kHeadBytes = sizeof(Head);
  static constexpr auto kUpToRank = [] {
    std::array<Head, kHeadBytes> masks{};
    for (unsigned rank = 0; rank < kHeadBytes; ++rank) masks[rank] = ~Head{0} >> 8 * (kHeadBytes - 1 - rank);
    return masks;
  }();

  Head head_ = 0;
  std::uint8_t* tail_;
};

/// Reads what follows a block's checksum. Each step returns false for bits that cannot be right.
class BlockReader {
 public:
  explicit BlockReader(BitReader& bits) : bits_(bits) {}

  std::optional<SortedText> read() && {
    const bool randomised = bits_.read(1) != 0;  // No version since 1999 writes such a block.
    sorted_.origin = bits_.read(24);
    read_alphabet();
    const unsigned code_count = bits_.read(3);
    if (randomised || alphabet_size_ == 0 || code_count > kMaxCodes) return std::nullopt;
    if (!read_selectors(code_count) || !read_codes(code_count) || !read_column()) return std::nullopt;
    if (sorted_.origin >= sorted_.column.size()) return std::nullopt;
    return std::move(sorted_);
  }

 private:
  void read_alphabet() {
    const std::uint32_t used_ranges = bits_.read(16);
    for (unsigned range = 0; range < 16; ++range) {
      const std::uint32_t used = (used_ranges << range & 0x8000) != 0 ? bits_.read(16) : 0;
      for (unsigned at = 0; at < 16; ++at) {
        if ((used << at & 0x8000) != 0) alphabet_[alphabet_size_++] = static_cast<std::uint8_t>(16 * range + at);
      }
    }
  }

  /// Each group's code, as its rank among those used most recently, in unary.
  bool read_selectors(unsigned code_count) {
    std::array<std::uint8_t, 256> codes{};
    std::iota(codes.begin(), codes.end(), 0);
    RecentBytes recent(codes);
    selectors_.resize(bits_.read(15));
    for (std::uint8_t& selector : selectors_) {
      unsigned rank = 0;
      while (rank < code_count && bits_.read(1) != 0) ++rank;
      if (rank == code_count) return false;
      selector = recent.move_to_front(rank);
    }
    return true;
  }

  /// Each symbol's length, as steps of one from the length before.
  bool read_codes(unsigned code_count) {
    std::vector<std::uint8_t> lengths(end_symbol() + 1);
    while (codes_.size() < code_count) {
      unsigned length = bits_.read(5);
      const auto is_valid = [&] { return length >= 1 && length <= HuffmanCode::kMaxLength; };
      for (std::uint8_t& each : lengths) {
        while (is_valid() && bits_.read(1) != 0) length += 1 - 2 * bits_.read(1);
        if (!is_valid()) return false;
        each = static_cast<std::uint8_t>(length);
      }
      codes_.emplace_back(lengths);
    }
    return true;
  }

  // Symbols 0 and 1 are the digits of a run's length, lowest first, and any other is a rank plus one. Which comes next
  // cannot be predicted, so both take one path: a digit repeats rank 0, and a rank is a run of one.
  bool read_column() {
    constexpr std::size_t kShortRun = 16;
    sorted_.column.resize(kMaxColumnBytes + kShortRun);
    char* const column = sorted_.column.data();
    const unsigned end = end_symbol();
    BitReader bits = bits_;  // A local cannot be what `column` points to, so it stays in registers.
    RecentBytes recent(alphabet_);
    std::size_t size = 0;
    unsigned digits = 0;
    const auto finish = [&](bool is_whole) {
      bits_ = bits;
      sorted_.column.resize(size);
      return is_whole;
    };
    for (const std::uint8_t selector : selectors_) {
      const HuffmanCode& code = codes_[selector];
      for (unsigned left = kSymbolsInGroup; left > 0; --left) {
        const unsigned symbol = code.read(bits);
        const unsigned if_digit = symbol < 2 ? ~0U : 0U;
        const unsigned count = 1 + ((((symbol + 1) << digits) - 1) & if_digit);
        digits = (digits + 1) & if_digit;
        if (symbol >= end || size + count > kMaxColumnBytes) return finish(symbol == end);
        const std::uint8_t byte = recent.move_to_front((symbol - 1) & ~if_digit);
        std::memset(column + size, byte, kShortRun);
        if (count > kShortRun) std::memset(column + size, byte, count);
        sorted_.counts[byte] += count;
        size += count;
      }
    }
    return finish(false);
  }

  unsigned end_symbol() const { return alphabet_size_ + 1; }

  BitReader& bits_;
  std::array<std::uint8_t, 256> alphabet_{};
  unsigned alphabet_size_ = 0;
  std::vector<std::uint8_t> selectors_;
  std::vector<HuffmanCode> codes_;
  SortedText sorted_;
};

/// Where the first kRunBytes equal bytes start, or npos.
std::size_t find_run(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  const auto word_at = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return word;
  };
  std::size_t at = 0;
  for (; at + 8 + kRunBytes <= text.size(); at += 8) {
    const std::uint64_t first = word_at(at);
    const std::uint64_t differences = (first ^ word_at(at + 1)) | (first ^ word_at(at + 2)) | (first ^ word_at(at + 3));
    const bool has_zero_byte = ((differences - kOnes) & ~differences & kOnes << 7) != 0;
    if (has_zero_byte) break;
  }
  for (; at + kRunBytes <= text.size(); ++at) {
    if (text[at] == text[at + 1] && text[at] == text[at + 2] && text[at] == text[at + 3]) return at;
  }
  return std::string_view::npos;
}

std::string restore_runs(std::string_view shortened) {
  std::string text;
  text.reserve(shortened.size() + shortened.size() / 8);
  for (std::size_t at = 0; (at = find_run(shortened)) != std::string_view::npos && at + kRunBytes < shortened.size();) {
    text += shortened.substr(0, at);
    text.append(kRunBytes + static_cast<std::uint8_t>(shortened[at + kRunBytes]), shortened[at]);
    shortened.remove_prefix(at + kRunBytes + 1);
  }
  text += shortened;
  return text;
}

}  // namespace
}  // namespace freshet::bzip2

namespace freshet {

Bzip2Block decode_block(const Bzip2Piece& piece) {
  const unsigned bits_before = piece.first_bit % 8;
  bzip2::BitReader bits(piece.bytes);
  bits.refill();
  bits.skip(bits_before + kBzip2MagicBits);
  const std::uint32_t checksum = bits.read(kBzip2ChecksumBits);
  std::optional<bzip2::SortedText> sorted = bzip2::BlockReader(bits).read();
  const std::uint64_t end_bit = piece.first_bit - bits_before + bits.bits_read();
  if (end_bit > piece.end_bit) return {Bzip2Block::State::kIncomplete};
  if (!sorted) return {};
  std::string text = bzip2::restore_runs(bzip2::unsort(std::move(*sorted)));
  if (crc32_ieee(0, reinterpret_cast<const unsigned char*>(text.data()), text.size()) != checksum) return {};
  return {end_bit == piece.end_bit ? Bzip2Block::State::kSound : Bzip2Block::State::kFollowedByJunk, std::move(text)};
}

}  // namespace freshet
