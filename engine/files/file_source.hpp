#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "engine/files/byte_source.hpp"

namespace freshet {

/// Called by a source each kWaitInterval that it waits for a pipe or the network. It may throw to end the wait.
using WaitHandler = std::function<void()>;

/// Short enough to feel immediate.
inline constexpr std::chrono::milliseconds kWaitInterval{100};

/// The bytes of a file or a pipe, as they are stored.
class FileSource final : public ByteSource {
 public:
  /// The path "-" is standard input.
  explicit FileSource(const std::string& path, WaitHandler on_wait = {});
  ~FileSource() override;

  std::size_t read(std::span<char> into) override;
  bool ready() override { return readable_within(std::chrono::milliseconds(0)); }

  /// For a regular file only.
  void seek(std::uint64_t offset);

 private:
  bool readable_within(std::chrono::milliseconds time) const;
  [[noreturn]] void fail_with_errno() const;

  int descriptor_;
  WaitHandler on_wait_;
};

}  // namespace freshet
