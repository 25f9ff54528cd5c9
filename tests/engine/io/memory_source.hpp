#pragma once

#include <algorithm>
#include <string>

#include "engine/io/byte_source.hpp"

namespace freshet {

/// Bytes from memory, which arrive a few at a time as from a pipe.
class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string bytes, std::size_t step = std::string::npos)
      : ByteSource("memory"), bytes_(std::move(bytes)), step_(step) {}

  std::size_t read(std::span<char> into) override {
    return move_bytes(unread_, into.first(std::min(into.size(), step_)));
  }

 private:
  std::string bytes_;
  std::string_view unread_ = bytes_;
  std::size_t step_;
};

}  // namespace freshet
