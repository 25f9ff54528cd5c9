#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/io/byte_source.hpp"
#include "pipelines/http/client.hpp"

namespace freshet::http {

/// The bytes at a URL, streamed. After a dropped connection it goes on from where it was with a range request, and
/// fails if the file has changed since.
class Download final : public ByteSource {
 public:
  /// Starts `offset` bytes into the file.
  Download(const std::string& url, std::uint64_t offset, WaitHandler on_wait);

  std::size_t read(std::span<char> into) override;
  bool ready() override { return client_.ready(); }

  std::optional<std::uint64_t> size() const noexcept { return size_; }
  /// Differs between two versions of the file. Empty if the server gives no way to tell.
  const std::string& version() const noexcept { return version_; }

 private:
  void connect();
  void accept_reply(int status);
  void wait_to_retry(const ConnectionError& error);

  std::string url_;
  WaitHandler on_wait_;
  Client client_;
  bool started_ = false;
  std::optional<std::uint64_t> size_;
  std::string version_;
  std::uint64_t delivered_;
  std::uint64_t repeated_ = 0;  ///< Bytes that a server without ranges has yet to send for a second time.
  unsigned failures_ = 0;       ///< Since the last new byte.
};

}  // namespace freshet::http
