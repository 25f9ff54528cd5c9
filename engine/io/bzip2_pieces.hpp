#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// A bzip2 stream is a header, then blocks that decode on their own, then a trailer. Blocks and trailers start with a
// 48-bit magic number at any bit, so they can be found without decoding.

namespace freshet {

inline constexpr unsigned kBzip2MagicBits = 48;
inline constexpr unsigned kBzip2ChecksumBits = 32;

bool is_bzip2(std::string_view head);

/// The bits from one magic number up to the next.
struct Bzip2Piece {
  std::uint64_t first_bit = 0;  ///< Counted from the start of the data.
  std::uint64_t end_bit = 0;
  std::string bytes;  ///< Every byte that holds one of its bits.

  bool is_block() const;
  /// Of a block's text, or in a trailer of its stream's checksums.
  std::uint32_t checksum() const;
  /// The whole bytes after a trailer, or nothing if it is cut short.
  std::optional<std::string_view> after_trailer() const;
  /// Takes in the piece that follows it.
  void join(const Bzip2Piece& next);
};

/// Cuts bzip2 data into pieces as it arrives, and drops what comes before the first.
class Bzip2Splitter {
 public:
  void append(std::string_view data) { data_.append(data); }
  /// The next piece, once its end has arrived or is further off than any block is long.
  std::optional<Bzip2Piece> next();
  /// The last piece, when no more data will come.
  std::optional<Bzip2Piece> rest();

 private:
  std::optional<std::uint64_t> find_magic();
  std::optional<Bzip2Piece> cut(std::uint64_t end_bit);

  std::string data_;
  std::uint64_t dropped_ = 0;  ///< Bytes before data_.
  std::size_t searched_ = 0;   ///< Bytes of data_ in which no further magic number starts.
  std::optional<std::uint64_t> first_bit_;
};

}  // namespace freshet
