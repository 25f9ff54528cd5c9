#pragma once

#include <string>

#include "pipelines/server/api/access.hpp"
#include "pipelines/server/api/metrics.hpp"
#include "pipelines/server/http/message.hpp"
#include "pipelines/server/served_store.hpp"

namespace freshet::server {

/// Finds what a request asks for, checks that it may, and counts it.
class Router final : public Service {
 public:
  Router(ServedStore& store, Access access) : store_(store), access_(std::move(access)) {}

  Plan plan(const RequestHead& head) override;
  Response refuse(Status status, const std::string& reason) override;

 private:
  struct Route {
    std::string name;     ///< For the metrics.
    std::string methods;  ///< As the Allow header lists them.
    bool writes = false;
    std::function<Plan(const RequestHead&)> plan;
  };

  Route find_route(std::string_view path);
  Plan follow(const Route& route, const RequestHead& head) const;

  ServedStore& store_;
  Access access_;
  Metrics metrics_;
};

}  // namespace freshet::server
