#pragma once

#include <string>

#include "apps/server/message.hpp"
#include "freshet/errors.hpp"

namespace freshet::server {

/// An error that only HTTP knows.
class Refusal : public Error {
 public:
  Refusal(Status status, const std::string& reason) : Error(reason), status_(status) {}

  Status status() const noexcept { return status_; }

 private:
  Status status_;
};

}  // namespace freshet::server
