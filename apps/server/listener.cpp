#include "apps/server/listener.hpp"

#include <thread>

#include "apps/questions/text.hpp"
#include "apps/server/connection.hpp"
#include "freshet/errors.hpp"

namespace freshet::server {
namespace {

using asio::ip::tcp;

constexpr std::string_view kDefaultHost = "127.0.0.1";
/// When all connections are taken, one whose client has stalled for this long makes room.
constexpr std::chrono::seconds kPatienceWhenFull{1};
/// After accept() fails, which it does at once and again while descriptors are short.
constexpr std::chrono::milliseconds kAcceptPause{100};

std::string_view without_brackets(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

tcp::endpoint resolve(asio::io_context& io, std::string_view address) {
  const std::size_t colon = address.rfind(':');
  const bool has_colon = colon != std::string_view::npos;
  const std::string_view host = has_colon && colon > 0 ? without_brackets(address.substr(0, colon)) : kDefaultHost;
  const auto port = questions::number_in<std::uint16_t>(has_colon ? address.substr(colon + 1) : address);
  if (!port || host.find('/') != std::string_view::npos) {
    throw UsageError(fmt::format("\"{}\" is not [HOST:]PORT, such as 8080 or 0.0.0.0:8080", address));
  }
  return *tcp::resolver(io).resolve(host, std::to_string(*port), tcp::resolver::numeric_service).begin();
}

}  // namespace

class Listener::Impl {
 public:
  explicit Impl(std::string_view address) : acceptor_(io_, resolve(io_, address)) {}

  const tcp::endpoint& endpoint() const { return endpoint_; }

  void start(Service& service) {
    pool_.service = &service;
    accept();
    thread_ = std::thread([this] { run(); });
  }

  void stop() {
    if (!thread_.joinable()) return;
    asio::post(io_, [this] { wind_down(); });
    thread_.join();
    pool_.lanes.join();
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
    acceptor_.async_accept(io_.get_executor(), [this](ErrorCode error, Socket socket) {
      if (pool_.stopping) return;
      if (error) return accept_later();
      accept();
      welcome(std::move(socket));
    });
  }

  void accept_later() {
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](ErrorCode) { accept(); });
  }

  void welcome(Socket socket) {
    ErrorCode ignored;
    socket.set_option(tcp::no_delay(true), ignored);
    const auto makes_room = [](Connection* other) { return other->drop_if_stalled(kPatienceWhenFull); };
    const bool has_room = pool_.open.size() < kMaxConnections || std::ranges::any_of(pool_.open, makes_room);
    const auto connection = std::make_shared<Connection>(std::move(socket), pool_);
    if (has_room) return connection->await_request();
    connection->refuse(Status::kUnavailable, fmt::format("all {} connections are busy; try again", kMaxConnections));
  }

  void wind_down() {
    pool_.stopping = true;
    acceptor_.close();
    // Winding down reorders the list.
    for (Connection* connection : std::list(pool_.open)) connection->wind_down();
  }

  ConnectionPool pool_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  tcp::endpoint endpoint_ = acceptor_.local_endpoint();
  asio::steady_timer pause_{io_};
  std::thread thread_;
};

Listener::Listener(std::string_view address) try : impl_(std::make_unique<Impl>(address)) {
} catch (const boost::system::system_error& error) {
  throw Error(fmt::format("cannot listen on {}: {}; choose another address", address, error.code().message()));
}

Listener::~Listener() { stop(); }

std::string Listener::url() const {
  const auto address = impl_->endpoint().address();
  const std::string host = address.is_v6() ? '[' + address.to_string() + ']' : address.to_string();
  return fmt::format("http://{}:{}/", host, impl_->endpoint().port());
}

bool Listener::is_loopback() const { return impl_->endpoint().address().is_loopback(); }

void Listener::start(Service& service) { impl_->start(service); }

void Listener::stop() { impl_->stop(); }

bool is_ip_address(std::string_view host) {
  ErrorCode error;
  asio::ip::make_address(without_brackets(host), error);
  return !error;
}

}  // namespace freshet::server
