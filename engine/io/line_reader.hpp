#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/io/byte_source.hpp"

namespace freshet {

/// The lines of a text file as people save it: UTF-8 or UTF-16, with or without a byte order mark, its lines ended by
/// LF, CRLF or CR, the last perhaps by nothing.
class LineReader {
 public:
  /// Above the longest list of links that a Wikipedia page has.
  static constexpr std::size_t kMaxLineBytes = 64 << 20;

  /// Reads a file, compressed or not, or standard input for "-".
  explicit LineReader(const std::string& path);
  explicit LineReader(std::unique_ptr<Lookahead> source);

  /// The next line without its ending, valid until the next call. Throws InputError if it is not UTF-8 or too long.
  std::optional<std::string_view> next();
  /// As next(), whatever bytes the line holds.
  std::optional<std::string_view> next_unchecked();

  /// Of the last line, counted from 1.
  std::uint64_t line_number() const noexcept { return line_number_; }
  const std::string& name() const noexcept { return source_->name(); }
  /// "FILE:LINE" of the last line.
  std::string place() const;
  /// Throws an InputError that gives the place and the cause.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::unique_ptr<Lookahead> source_;
  std::uint64_t line_number_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace freshet
