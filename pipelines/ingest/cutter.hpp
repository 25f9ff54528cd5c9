#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/byte_source.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {

/// Whole records, and the memory that they lie in.
struct Chunk {
  std::shared_ptr<char[]> memory;
  std::size_t bytes = 0;
  std::vector<RawRecord> records;
  /// Where a record starts that follows these and is past the limit.
  std::optional<std::uint64_t> oversized_line;
};

std::string oversized_cause();

/// Cuts a stream into records without parsing them. The bytes of a full buffer are handed over, not copied.
class Cutter {
 public:
  /// `line` is the number of the line that the source starts in.
  Cutter(ByteSource& source, const Format& format, std::uint64_t line)
      : source_(source), format_(format), line_(line) {}

  /// Reads once, and returns false at the end. After a read that leaves it full(), take() must come first.
  bool read();
  bool full() const noexcept { return filled_ == capacity_; }

  /// The records that have arrived whole. The source's wait handler may call it in the middle of a read().
  Chunk take();
  /// After the last take(), any record without a terminator. Throws InputError if what is left shows a truncation.
  Chunk take_rest();

  /// How much of the source has been taken, and the line that this ends in.
  std::uint64_t position() const noexcept { return position_; }
  std::uint64_t line() const noexcept { return line_; }

 private:
  std::string_view pending() const noexcept { return {buffer_.get() + taken_, filled_ - taken_}; }
  void renew_buffer();
  void pass(std::size_t size);
  void pass_oversized();
  RawRecord pass_record(std::size_t size);
  Chunk chunk_of(std::vector<RawRecord> records) const;

  ByteSource& source_;
  const Format& format_;
  std::shared_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t line_;
  bool in_oversized_ = false;
};

}  // namespace freshet::input
