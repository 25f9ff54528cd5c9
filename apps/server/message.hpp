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

/// All of a request but its body.
struct RequestHead {
  std::string method;
  std::string target;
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
using Plan = std::variant<Response, Job>;

/// What a Listener serves. Both methods run on its one I/O thread, so they neither block nor throw.
class Service {
 public:
  virtual Plan plan(const RequestHead& head) = 0;
  /// The response to a request that is malformed, too slow or too large.
  virtual Response refuse(Status status, const std::string& reason) = 0;

 protected:
  ~Service() = default;
};

}  // namespace freshet::server
