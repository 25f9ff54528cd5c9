#pragma once

#include <string>
#include <vector>

#include "apps/questions/question.hpp"
#include "apps/server/access.hpp"
#include "apps/server/message.hpp"
#include "apps/server/metrics.hpp"
#include "apps/server/store_watch.hpp"

namespace freshet::server {

/// Finds what a request asks for, checks that it may, and counts it.
class Router final : public Service {
 public:
  Router(StoreWatch& store, Access access, std::vector<std::string> blocked_words, IngestStatus* ingest)
      : store_(store), access_(std::move(access)), blocked_words_(std::move(blocked_words)), ingest_(ingest) {}

  Dispatch dispatch(const RequestHead& head) override;
  Response refuse(Status status, const std::string& reason) override;

 private:
  struct Route {
    std::string name;     ///< For the metrics.
    std::string methods;  ///< As the Allow header lists them.
    bool writes = false;
    std::function<Dispatch(const RequestHead&)> dispatch;
  };

  Route find_route(std::string_view path);
  Job question_job(const questions::Question& question, const RequestHead& head) const;
  Job flow_job(const RequestHead& head) const;
  Dispatch follow(const Route& route, const RequestHead& head) const;

  StoreWatch& store_;
  Access access_;
  std::vector<std::string> blocked_words_;
  IngestStatus* ingest_;  ///< Null unless this process runs an ingest.
  Metrics metrics_;
};

}  // namespace freshet::server
