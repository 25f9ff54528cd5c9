#include "apps/server/server.hpp"

#include "apps/server/listener.hpp"
#include "apps/server/router.hpp"

namespace freshet::server {

class Server::Impl {
 public:
  Impl(std::unique_ptr<ServedStore> store, const ServerOptions& options)
      : store_(std::move(store)),
        listener_(options.listen),
        router_(*store_, Access(options, listener_.is_loopback()), options.blocked_words) {
    if (options.writable && store_->engine() == nullptr) throw UsageError("a server needs an engine to write with");
    listener_.start(router_);
  }

  ~Impl() { listener_.stop(); }

  std::string url() const { return listener_.url(); }

 private:
  std::unique_ptr<ServedStore> store_;
  Listener listener_;
  Router router_;
};

Server::Server(Engine& engine, const ServerOptions& options)
    : impl_(std::make_unique<Impl>(ServedStore::written_by(engine), options)) {}

Server::Server(Snapshot snapshot, const ServerOptions& options)
    : impl_(std::make_unique<Impl>(ServedStore::following(std::move(snapshot)), options)) {}

Server::~Server() = default;

std::string Server::url() const { return impl_->url(); }

}  // namespace freshet::server
