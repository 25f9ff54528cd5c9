#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "apps/questions/arguments.hpp"

namespace freshet::server {

enum class Status {
  kOk = 200,
  kNoContent = 204,
  kBadRequest = 400,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kRequestTimeout = 408,
  kContentTooLarge = 413,
  kUnsupportedMediaType = 415,
  kHeadTooLarge = 431,
  kInternalError = 500,
  kUnavailable = 503,
};

/// An error that only HTTP knows.
class Refusal : public Error {
 public:
  Refusal(Status status, const std::string& reason) : Error(reason), status_(status) {}

  Status status() const noexcept { return status_; }

 private:
  Status status_;
};

/// What a request is for, with its escapes undone.
struct Target {
  /// Takes a path or a whole URL, either with a query. Characters that should have been escaped stand for themselves.
  /// Throws Refusal.
  static Target parse(std::string_view text);

  std::string host;  ///< With its port; empty unless the target is a whole URL.
  std::string path;
  questions::Arguments query;  ///< Read as a form, so "+" is a space.
};

/// All of a request but its body.
struct RequestHead {
  std::string method;
  Target target;
  /// By lower-case name. The values of a repeated header are joined with commas.
  std::map<std::string, std::string, std::less<>> headers;
  /// Unknown if the body comes in chunks.
  std::optional<std::size_t> body_bytes;

  /// Empty if absent.
  std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
};

struct Response {
  Status status = Status::kOk;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// Each lane has its own threads, so that a short question never waits behind a batch or a write.
enum class Lane { kShort, kLong, kWrite };

/// The work that answers a request, once its body is in.
struct Job {
  /// Runs on the I/O thread, so it neither blocks nor throws.
  std::function<Lane(const std::string& body)> lane = [](const std::string&) { return Lane::kShort; };
  std::size_t max_body_bytes = 0;
  /// May block, and must not throw.
  std::function<Response(const std::string& body)> run;
};

/// A response at once, for which no body is read, or a job.
using Dispatch = std::variant<Response, Job>;

/// What a Listener serves. Both methods run on its one I/O thread, so they neither block nor throw.
class Service {
 public:
  virtual Dispatch dispatch(const RequestHead& head) = 0;
  /// The response to a request that is malformed, too slow or too large.
  virtual Response refuse(Status status, const std::string& reason) = 0;

 protected:
  ~Service() = default;
};

}  // namespace freshet::server
