#include "engine/files/byte_source.hpp"

#include <algorithm>
#include <cstring>

#include "freshet/errors.hpp"

namespace freshet {
namespace {

/// Enough to make a system call cheap, and little enough to stay in a core's cache.
constexpr std::size_t kReadBytes = 128 << 10;

}  // namespace

std::size_t ByteSource::read_fully(std::span<char> into) {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const std::size_t size = read(into.subspan(filled));
    if (size == 0) break;
    filled += size;
  }
  return filled;
}

void ByteSource::discard(std::uint64_t size) {
  std::string scrap(std::min<std::uint64_t>(size, kReadBytes), '\0');
  while (size > 0) {
    const std::size_t count = read(std::span(scrap).first(std::min<std::uint64_t>(size, scrap.size())));
    if (count == 0) break;
    size -= count;
  }
}

void ByteSource::fail(std::string_view cause) const { throw InputError(name_ + ": " + std::string(cause)); }

std::string_view Lookahead::peek(std::size_t size) {
  while (ahead_.size() < size) {
    const std::size_t held = ahead_.size();
    if (held > 0 && ahead_.data() != buffer_.data()) std::memmove(buffer_.data(), ahead_.data(), held);
    buffer_.resize(std::max(buffer_.size(), held + kReadBytes));
    ahead_ = {buffer_.data(), held};
    const std::size_t added = source_->read(std::span(buffer_).subspan(held));
    if (added == 0) break;
    ahead_ = {buffer_.data(), held + added};
  }
  return ahead_;
}

std::size_t Lookahead::read(std::span<char> into) {
  return ahead_.empty() ? source_->read(into) : move_bytes(ahead_, into);
}

std::size_t move_bytes(std::string_view& from, std::span<char> into) {
  const std::size_t size = from.copy(into.data(), into.size());
  from.remove_prefix(size);
  return size;
}

}  // namespace freshet
