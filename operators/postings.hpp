// A posting list, in varints: its size, its last row and the bytes of its entries; an entry for each text; and then,
// for a content word, each text's gaps in position. An entry is twice the gap in rows, plus one if the count is 1, and
// else the count follows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "operators/primitives/bytes.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet {

/// A word and how often a text has it.
struct Term {
  WordId word;
  std::uint32_t count;

  bool operator==(const Term&) const = default;
};

/// As put_varint() and get_varint(), for values that take one byte about as often as two: they take no branch for that.
/// put_short_varint() may write a byte past its result.
inline void put_short_varint(std::byte*& out, std::uint32_t value) {
  if (value >= 1 << 14) return put_varint(out, value);
  std::byte* const at = out;
  const auto goes_on = static_cast<std::uint32_t>(value >= 0x80);
  at[0] = static_cast<std::byte>(value | goes_on << 7);
  at[1] = static_cast<std::byte>(value >> 7);
  out = at + 1 + goes_on;
}

inline std::uint32_t get_short_varint(const std::byte*& in) {
  const auto first = static_cast<std::uint32_t>(in[0]);
  const std::uint32_t goes_on = first >> 7;
  const auto last = static_cast<std::uint32_t>(in[goes_on]);
  if (last >= 0x80) return get_varint(in);
  in += 1 + goes_on;
  return (first & 0x7F) | (last << 7 & -goes_on);
}

/// A place between two texts of a posting list.
struct PostingSkip {
  std::uint32_t row;        ///< Of the text before it.
  std::uint32_t entries;    ///< The bytes of entries after it.
  std::uint32_t positions;  ///< The bytes of positions before it.
};

/// Reads one posting list of one segment. A copy goes on from the same place.
class PostingReader {
 public:
  explicit PostingReader(Bytes list) : entry_(list.data()), size_(get_varint(entry_)), last_row_(get_varint(entry_)) {
    const std::uint32_t entry_bytes = get_varint(entry_);
    position_at_ = entries_end_ = entry_ + entry_bytes;
    end_ = list.data() + list.size();
  }

  /// The texts in the list, dead ones too.
  std::uint32_t size() const { return size_; }

  /// Moves to the next text. Positions that were not read cost nothing until later ones are.
  bool next() {
    if (entry_ == entries_end_) return false;
    count_ = decode(entry_, row_);
    passed_ += unread_;
    unread_ = count_;
    position_ = 0;
    return true;
  }

  /// Visits the row and the count of this text, which is before `end`, and of each later one that is. Then it stands
  /// at the next, or returns false and is of no more use.
  template <class Visit>
  bool read_until(std::uint32_t end, Visit visit) {
    // Local copies can stay in registers.
    const std::byte* entry = entry_;
    std::uint32_t row = row_;
    std::uint32_t count = count_;
    std::uint32_t passed = passed_ + unread_ - count;
    for (const std::byte* const last = entries_end_; row < end; count = decode(entry, row)) {
      visit(row, count);
      if (entry == last) return false;
      passed += count;
    }
    entry_ = entry;
    row_ = row;
    count_ = unread_ = count;
    passed_ = passed;
    position_ = 0;
    return true;
  }

  std::uint32_t row() const { return row_; }
  std::uint32_t count() const { return count_; }

  /// Passes so many more texts, which there must be, and tells the place after them.
  PostingSkip pass(std::uint32_t texts) {
    const std::byte* entry = entry_;
    std::uint32_t row = row_;
    std::uint32_t positions = std::exchange(unread_, 0);
    for (; texts > 0; --texts) positions += decode(entry, row);
    entry_ = entry;
    row_ = row;
    passed_ += positions;
    seek_positions();
    return {row_, static_cast<std::uint32_t>(entries_end_ - entry_),
            static_cast<std::uint32_t>(position_at_ - entries_end_)};
  }
  /// Makes next() go on from there.
  void jump(PostingSkip skip) {
    row_ = skip.row;
    entry_ = entries_end_ - skip.entries;
    position_at_ = entries_end_ + skip.positions;
    passed_ = unread_ = 0;
  }

  // These fetch from memory what next() and position() will read first.
  [[gnu::always_inline]] void prefetch_entries() const { prefetch(entry_, entries_end_); }
  [[gnu::always_inline]] void prefetch_positions() const {
    prefetch(position_at_, position_at_ + std::min<std::ptrdiff_t>(end_ - position_at_, 2 * (passed_ + count_)));
  }

  bool has_positions() const { return entries_end_ != end_; }
  /// Catches up with the positions of earlier texts, as position() would.
  void seek_positions() {
    if (!has_positions()) return;
    // A varint ends with each byte whose top bit is clear, and these are counted eight bytes at a time.
    constexpr std::uint64_t kLowBits = 0x0101010101010101;
    for (; passed_ >= sizeof kLowBits; position_at_ += sizeof kLowBits) {
      passed_ -=
          static_cast<std::uint32_t>((~object_of<std::uint64_t>({position_at_, 8}) >> 7 & kLowBits) * kLowBits >> 56);
    }
    while (passed_ > 0) passed_ -= static_cast<std::uint32_t>(*position_at_++) < 0x80 ? 1 : 0;
  }
  /// The next of count() positions among the text's content words.
  std::uint32_t position() {
    if (passed_ > 0) seek_positions();
    --unread_;
    return position_ += get_short_varint(position_at_);
  }
  /// In place of any position(), all of them as they are encoded.
  Bytes encoded_positions() {
    seek_positions();
    const std::byte* first = position_at_;
    while (has_positions() && unread_ > 0) position();
    return {first, position_at_};
  }

 private:
  friend class PostingWriter;

  // Moves past an entry, adds its gap to the row, and returns its count.
  static std::uint32_t decode(const std::byte*& entry, std::uint32_t& row) {
    auto head = static_cast<std::uint32_t>(*entry++);
    if (head >= 0x80) head = get_varint(--entry);
    row += head / 2;
    // Whether a count follows cannot be predicted. Where none does, the head's last byte is read in its place.
    const std::uint32_t is_one = head & 1;
    entry = entry + 1 - is_one;
    const auto byte = static_cast<std::uint32_t>(entry[-1]);
    if (byte >= 0x80) [[unlikely]] {
      return get_varint(--entry);
    }
    return (byte & (is_one - 1)) | is_one;
  }

  [[gnu::always_inline]] static void prefetch(const std::byte* begin, const std::byte* end) {
    constexpr std::ptrdiff_t kLineBytes = 64;
    constexpr std::ptrdiff_t kMostBytes = 6 * kLineBytes;  // The processor notices a longer run by itself.
    const std::ptrdiff_t bytes = std::min(end - begin, kMostBytes);
    for (std::ptrdiff_t at = 0; at < bytes; at += kLineBytes) __builtin_prefetch(begin + at);
    __builtin_prefetch(begin + bytes);
  }

  const std::byte* entry_;
  std::uint32_t size_;
  std::uint32_t last_row_;
  const std::byte* entries_end_;
  const std::byte* position_at_;
  const std::byte* end_;
  std::uint32_t row_ = 0;
  std::uint32_t count_ = 0;
  std::uint32_t passed_ = 0;  // Positions of earlier texts that lie ahead.
  std::uint32_t unread_ = 0;  // Of this text.
  std::uint32_t position_ = 0;
};

/// Writes one posting list after another, each in order of row.
class PostingWriter {
 public:
  /// If the list has positions, they are added in the same order, before or after.
  void add(std::uint32_t row, std::uint32_t count) {
    std::byte*& out = entries_.room_for(2 * kMaxVarintBytes);
    put_short_varint(out, 2 * (row - last_row_) + static_cast<std::uint32_t>(count == 1));
    put_short_varint(out, count);
    out -= static_cast<std::ptrdiff_t>(count == 1);  // Taking it back is quicker than a branch.
    last_row_ = row;
    ++size_;
  }
  /// A text's first position, or the distance from its last one.
  void add_position_gap(std::uint32_t gap) { put_short_varint(positions_.room_for(kMaxVarintBytes), gap); }
  void add_encoded_positions(Bytes positions) { positions_.append(positions); }

  /// Adds a whole list, whose rows count from `first_row`. Only its first entry is decoded.
  void add_list(Bytes list, std::uint32_t first_row);

  bool empty() const { return size_ == 0; }
  /// Appends the list to `out`, and starts the next.
  void take(Blob& out);

 private:
  class Buffer {
   public:
    /// The end of what has been written, to be moved on by at most that much.
    std::byte*& room_for(std::size_t bytes) {
      if (static_cast<std::size_t>(bytes_.data() + bytes_.size() - end_) < bytes) grow(bytes);
      return end_;
    }
    void append(Bytes bytes);
    Bytes written() const { return {bytes_.data(), end_}; }
    void clear() { end_ = bytes_.data(); }

   private:
    void grow(std::size_t bytes);

    Blob bytes_;
    std::byte* end_ = nullptr;
  };

  Buffer entries_;
  Buffer positions_;
  std::uint32_t size_ = 0;
  std::uint32_t last_row_ = 0;
};

}  // namespace freshet
