#pragma once

#include <memory>
#include <string>

#include "apps/server/options.hpp"
#include "freshet/snapshot.hpp"

namespace freshet {
class Engine;
}

namespace freshet::server {

/// The HTTP API and the explorer, on threads of their own, for as long as the object lives.
///
/// The constructors throw UsageError for options that cannot be right, and Error if the address cannot be had.
class Server {
 public:
  /// Serves a store that this process writes. The engine must outlive the server.
  Server(Engine& engine, const ServerOptions& options);
  /// Serves a store for reading, and follows the epochs that another process publishes.
  Server(Snapshot snapshot, const ServerOptions& options);
  /// Takes no more requests, and answers those that it has begun.
  ~Server();

  /// Where it listens, such as "http://127.0.0.1:8080/".
  std::string url() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace freshet::server
