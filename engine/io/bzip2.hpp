#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/io/byte_source.hpp"

// A bzip2 stream is a header, then blocks that decode on their own, then a trailer. Blocks and trailers start with a
// 48-bit magic number at any bit, so they can be found without decoding.

namespace freshet {

bool is_bzip2(std::string_view head);

/// The bits from one magic number up to the next.
struct Bzip2Piece {
  std::uint64_t first_bit = 0;  ///< Counted from the start of the data.
  std::string bytes;            ///< Every byte that holds one of its bits.

  bool is_block() const;
  /// The text of a block; empty if it is incomplete or its checksum is wrong.
  std::string decode() const;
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

/// Threads on loan. By default there is only the caller's.
struct Workers {
  unsigned count = 1;
  std::function<void(std::function<void()>)> run = [](const std::function<void()>& task) { task(); };
};

/// Decodes the blocks of one or many bzip2 streams in parallel. It hands over no text whose checksum is wrong.
class Bzip2Source final : public ByteSource {
 public:
  enum class Start { kAtHeader, kAnywhere };

  /// From kAnywhere, the text starts with the first whole block.
  Bzip2Source(std::unique_ptr<Lookahead> source, Workers workers, Start start = Start::kAtHeader);

  /// Returns the text of one block at most.
  std::size_t read(std::span<char> into) override;

  /// Where the block of the last read() starts, in bytes of the source.
  std::uint64_t block_offset() const noexcept { return block_offset_; }

 private:
  struct Decoding {
    std::shared_ptr<const Bzip2Piece> piece;
    std::future<std::string> text;  ///< Valid only for a block.
  };

  std::optional<Decoding> next_piece();
  void read_ahead();
  void start(Bzip2Piece piece);
  void take_block(Decoding block);
  void take_trailer(const Bzip2Piece& trailer);
  [[noreturn]] void fail_at(std::uint64_t bit) const;

  std::unique_ptr<Lookahead> source_;
  Workers workers_;
  Bzip2Splitter splitter_;
  std::deque<Decoding> ahead_;
  std::size_t window_ = 1;  ///< Of pieces ahead. It starts small, so that a look at the first bytes is cheap.
  bool source_ended_ = false;
  std::exception_ptr source_failure_;

  std::string text_;
  std::string_view unread_;
  std::uint64_t block_offset_ = 0;
  std::optional<std::uint64_t> expected_bit_;     ///< Of the first piece.
  std::optional<std::uint32_t> stream_checksum_;  ///< Unknown in a stream that was entered midway.
  bool may_end_ = false;
  bool in_padding_ = false;  ///< Zeros have followed the last trailer.
};

}  // namespace freshet
