#include "engine/io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/io/decoding.hpp"
#include "freshet/errors.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

/// The first LF or CR at or after `from`, or the size of the text.
std::size_t find_line_end(std::string_view text, std::size_t from) {
  // Short stretches, so that a file with only one of the two is not searched to its end for the other.
  constexpr std::size_t kStretchBytes = 1024;
  for (; from < text.size(); from += kStretchBytes) {
    const std::string_view stretch = text.substr(from, kStretchBytes);
    const std::size_t feed = stretch.find('\n');
    const std::size_t end = std::min(feed, stretch.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return text.size();
}

}  // namespace

LineReader::LineReader(const std::string& path) : LineReader(open_bytes(path)) {}

LineReader::LineReader(std::unique_ptr<Lookahead> source) : source_(as_utf8(std::move(source))) {}

std::optional<std::string_view> LineReader::next() {
  const std::optional<std::string_view> line = next_unchecked();
  if (line && !is_ascii(*line) && !is_utf8(*line)) fail("the line is not UTF-8; save the file in that encoding");
  return line;
}

std::optional<std::string_view> LineReader::next_unchecked() {
  if (std::exchange(after_carriage_return_, false) && source_->peek(1).starts_with('\n')) source_->skip(1);
  std::string_view text = source_->peek(1);
  if (text.empty()) return std::nullopt;
  ++line_number_;
  std::size_t end = 0;
  while (end < text.size() && (end = find_line_end(text, end)) == text.size() && end <= kMaxLineBytes) {
    text = source_->peek(end + 1);
  }
  if (end > kMaxLineBytes) fail(fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20));
  after_carriage_return_ = text.substr(end).starts_with('\r');
  source_->skip(std::min(end + 1, text.size()));
  return text.substr(0, end);
}

std::string LineReader::place() const { return fmt::format("{}:{}", name(), line_number_); }

void LineReader::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", place(), cause)); }

}  // namespace freshet
