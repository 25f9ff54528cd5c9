#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "apps/server/message.hpp"

namespace freshet::server {

/// HTTP/1.1 on one address. One thread does all the waiting for sockets, so a slow client costs no thread.
class Listener {
 public:
  /// Takes hold of [HOST:]PORT. Throws UsageError if that is no address, and Error if it cannot be had.
  explicit Listener(std::string_view address);
  ~Listener();

  std::string url() const;
  bool is_loopback() const;

  /// The service must live until stop() returns.
  void start(Service& service);
  /// Takes no more requests, and returns once those that it has begun are answered.
  void stop();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Whether the text is an IPv4 address, or an IPv6 address in brackets.
bool is_ip_address(std::string_view host);

}  // namespace freshet::server
