#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/io/byte_source.hpp"

namespace freshet::input {

/// Waits for no more of the source than its first line.
bool is_tar(Lookahead& source);

/// The files of a tar archive, in order.
class TarReader {
 public:
  struct Member {
    std::string path;
    std::unique_ptr<ByteSource> bytes;  ///< Valid until the next member is asked for.
  };

  explicit TarReader(std::unique_ptr<Lookahead> source);
  ~TarReader();

  /// After the last member it reads the source to its end, so that a checksum there is verified.
  std::optional<Member> next();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace freshet::input
