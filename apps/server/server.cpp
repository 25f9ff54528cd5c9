#include "apps/server/server.hpp"

#include <thread>

#include "apps/questions/text.hpp"
#include "apps/server/connection.hpp"

namespace freshet::server {
namespace {

using asio::ip::tcp;

constexpr const char* kDefaultHost = "127.0.0.1";
/// When all connections are taken, one whose client has stalled for this long makes room.
constexpr std::chrono::seconds kPatienceWhenFull{1};
/// After accept() fails, which it does at once and again while descriptors are short.
constexpr std::chrono::milliseconds kAcceptPause{100};

tcp::acceptor listen_on(asio::io_context& io, const std::string& address) try {
  const auto site =
      parse_site(questions::number_in<std::uint16_t>(address) ? "http://:" + address : "http://" + address);
  if (!site || !questions::number_in<std::uint16_t>(site->port())) {
    throw UsageError(fmt::format("\"{}\" is not [HOST:]PORT, such as 8080 or 0.0.0.0:8080", address));
  }
  const std::string host = site->encoded_host().empty() ? kDefaultHost : site->host_address();
  return {io, *tcp::resolver(io).resolve(host, site->port(), tcp::resolver::numeric_service).begin()};
} catch (const boost::system::system_error& error) {
  throw Error(fmt::format("cannot listen on {}: {}; choose another address", address, error.code().message()));
}

}  // namespace

class Server::Impl {
 public:
  Impl(ServedStore store, const ServerOptions& options)
      : store_(std::move(store), options),
        acceptor_(listen_on(io_, options.listen)),
        router_(store_, Access(options, endpoint_.address().is_loopback()), options.ingest) {
    accept();
    thread_ = std::thread([this] { run(); });
  }

  ~Impl() {
    asio::post(io_, [this] { wind_down(); });
    thread_.join();
    for (auto& [lane, threads] : pool_.lanes) threads.join();
  }

  std::string url() const {
    boost::urls::url url("http:/");
    return url.set_host_address(endpoint_.address().to_string()).set_port_number(endpoint_.port()).buffer();
  }

 private:
  void run() {
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception&) {
        // A handler ran out of memory or threads. Unwinding has closed its connection, and the others go on.
      }
    }
  }

  void accept() {
    if (pool_.stopping) return;
    acceptor_.async_accept(io_.get_executor(), [this](IoError error, Socket socket) {
      if (pool_.stopping) return;
      if (error) return accept_later();
      accept();
      welcome(std::move(socket));
    });
  }

  void accept_later() {
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](IoError) { accept(); });
  }

  void welcome(Socket socket) {
    IoError ignored;
    socket.set_option(tcp::no_delay(true), ignored);
    const auto makes_room = [](Connection* other) { return other->drop_if_stalled(kPatienceWhenFull); };
    const bool has_room = pool_.open.size() < kMaxConnections || std::ranges::any_of(pool_.open, makes_room);
    const auto connection = std::make_shared<Connection>(std::move(socket), router_, pool_);
    if (has_room) return connection->await_request();
    connection->refuse(Status::service_unavailable,
                       fmt::format("all {} connections are busy; try again", kMaxConnections), ErrorCode::kFailed);
  }

  void wind_down() {
    pool_.stopping = true;
    acceptor_.close();
    // Winding down reorders the list.
    for (Connection* connection : std::list(pool_.open)) connection->wind_down();
  }

  StoreWatch store_;
  ConnectionPool pool_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  tcp::endpoint endpoint_ = acceptor_.local_endpoint();
  Router router_;
  asio::steady_timer pause_{io_};
  std::thread thread_;
};

Server::Server(ServedStore store, const ServerOptions& options)
    : impl_(std::make_unique<Impl>(std::move(store), options)) {}
Server::~Server() = default;
std::string Server::url() const { return impl_->url(); }

}  // namespace freshet::server
