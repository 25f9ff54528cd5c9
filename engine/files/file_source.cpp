#include "engine/files/file_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace freshet {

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
