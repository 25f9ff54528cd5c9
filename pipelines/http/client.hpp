#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/byte_source.hpp"
#include "freshet/errors.hpp"

namespace freshet::http {

/// A connection that could not be made, broke or fell silent. Trying again may help.
class ConnectionError : public Error {
 public:
  using Error::Error;
};

/// Thrown by a call that the stop token has ended.
class Cancelled : public Error {
 public:
  Cancelled() : Error("the request was cancelled") {}
};

struct Request {
  std::string url;                   ///< http or https.
  std::vector<std::string> headers;  ///< Each "Name: value".
  std::optional<std::string> form;   ///< Makes it a POST of these fields, already escaped.
  bool compressed = true;            ///< Lets the server compress the body, which is undone here.
};

/// One request at a time, over a connection and cookies that it keeps. It follows the redirects of a GET, never tries
/// again by itself, and treats every status alike.
class Client {
 public:
  struct Settings {
    std::string user_agent;
    std::chrono::seconds idle_timeout{60};
    std::stop_token stop;
    WaitHandler on_wait;
  };

  explicit Client(Settings settings);
  ~Client();

  /// Drops what is left of the last reply. Returns the status, once the headers are in.
  int send(const Request& request);
  /// Of the current reply, by its name in any letter case.
  std::optional<std::string> header(const std::string& name) const;
  /// What Retry-After asks for, in either of its forms.
  std::optional<std::chrono::seconds> retry_after() const;

  /// Some of the body, as soon as there is any, or 0 at its end. A ConnectionError comes after all that did arrive.
  std::size_t read(std::span<char> into);
  /// Whether read() would return without waiting.
  bool ready();
  /// The rest of the body. Throws InputError if there is more than `limit` bytes of it.
  std::string read_all(std::size_t limit);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// For a value in a query or a form.
std::string escape(std::string_view text);

bool is_url(std::string_view text);

}  // namespace freshet::http
