#pragma once

#include <memory>
#include <string>
#include <vector>

#include "apps/cli/command.hpp"
#include "apps/server/server.hpp"

namespace freshet::cli {

/// The options of a command that can serve its store over HTTP.
class Serving {
 public:
  /// Without a `default_address` the command serves only when it is given one.
  explicit Serving(std::string default_address = {}) { options_.listen = std::move(default_address); }

  /// `address_option` names the option that takes [HOST:]PORT.
  void declare(Command& command, const std::string& address_option);

  bool writable() const { return options_.writable; }

  /// Says on standard error where the server listens. Null if there is no address.
  std::unique_ptr<server::Server> start(server::ServedStore store, server::IngestStatus* ingest = nullptr) const;

 private:
  /// The options as they were given, but for the address.
  std::vector<std::string> arguments() const;

  server::ServerOptions options_;
  std::string token_file_;
  std::string block_file_;
};

}  // namespace freshet::cli
