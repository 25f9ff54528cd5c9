#include "apps/server/server.hpp"

#include "apps/server/listener.hpp"
#include "apps/server/router.hpp"

namespace freshet::server {

struct Server::Impl {
  Impl(ServedStore store, const ServerOptions& options)
      : watch(std::move(store), options.log),
        listener(options.listen),
        router(watch, Access(options, listener.is_loopback()), options.blocked_words, options.ingest) {
    if (options.writable && watch.writer() == nullptr) throw UsageError("a server needs a writer to write with");
    if (options.ingest != nullptr) options.ingest->set_server_url(listener.url());
    listener.start(router);
  }

  ~Impl() { listener.stop(); }

  StoreWatch watch;
  Listener listener;
  Router router;
};

Server::Server(ServedStore store, const ServerOptions& options)
    : impl_(std::make_unique<Impl>(std::move(store), options)) {}
Server::~Server() = default;
std::string Server::url() const { return impl_->listener.url(); }

}  // namespace freshet::server
