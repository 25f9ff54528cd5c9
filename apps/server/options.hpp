#pragma once

#include <string>
#include <vector>

namespace freshet::server {

struct ServerOptions {
  /// [HOST:]PORT. The host is 127.0.0.1 unless given, and port 0 is any free one.
  std::string listen;
  bool writable = false;
  /// The bearer token that a write must carry. It may be empty only on loopback.
  std::string token;
  /// Other sites whose pages may read, such as "https://example.org", or "*".
  std::vector<std::string> allowed_origins;
  /// Names by which a server on loopback is reached through a proxy.
  std::vector<std::string> allowed_hosts;
  /// Kept out of every list of words, whatever a request says.
  std::vector<std::string> blocked_words;
};

}  // namespace freshet::server
