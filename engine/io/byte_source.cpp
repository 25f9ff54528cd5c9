#include "engine/io/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "freshet/errors.hpp"

namespace freshet {
namespace {

/// Enough to make a system call cheap, and little enough to stay in a core's cache.
constexpr std::size_t kReadBytes = 128 << 10;

}  // namespace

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

// Without O_NONBLOCK, opening a named pipe would wait for its writer, out of the wait handler's reach.
FileSource::FileSource(const std::string& path, WaitHandler on_wait)
    : ByteSource(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
      on_wait_(std::move(on_wait)) {
  if (descriptor_ < 0) fail_with_errno();
}

FileSource::~FileSource() { ::close(descriptor_); }

std::size_t FileSource::read(std::span<char> into) {
  for (;;) {
    while (!readable_within(kWaitInterval)) {
      if (on_wait_) on_wait_();
    }
    const ssize_t size = ::read(descriptor_, into.data(), into.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR && errno != EAGAIN) fail_with_errno();
  }
}

void FileSource::seek(std::uint64_t offset) {
  if (::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) fail_with_errno();
}

bool FileSource::readable_within(std::chrono::milliseconds time) const {
  pollfd request{.fd = descriptor_, .events = POLLIN};
  const int count = ::poll(&request, 1, static_cast<int>(time.count()));
  if (count < 0 && errno != EINTR) fail_with_errno();
  return count > 0;
}

void FileSource::fail_with_errno() const { fail(std::generic_category().message(errno)); }

}  // namespace freshet
