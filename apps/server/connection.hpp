// For listener.cpp alone, since Beast is slow to compile.

#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "apps/questions/text.hpp"
#include "apps/server/limits.hpp"
#include "apps/server/message.hpp"

namespace freshet::server {

/// The threads of each Lane, started when it is first used. One thread posts.
class Lanes {
 public:
  template <class Task>
  void post(Lane lane, Task task) {
    boost::asio::post(pools_.try_emplace(lane, threads_of(lane)).first->second, std::move(task));
  }

  void join() {
    for (auto& [lane, pool] : pools_) pool.join();
  }

 private:
  /// They mostly sleep until an epoch is published, and all that wait together share one.
  static constexpr unsigned kWriteThreads = 32;
  /// Even on one core, a few slow questions must leave room for a quick one.
  static constexpr unsigned kFewestThreads = 4;

  static unsigned threads_of(Lane lane) {
    if (lane == Lane::kWrite) return kWriteThreads;
    const unsigned threads = std::max(kFewestThreads, std::thread::hardware_concurrency());
    return lane == Lane::kShort ? threads : threads / 2;
  }

  std::map<Lane, boost::asio::thread_pool> pools_;
};

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using Clock = std::chrono::steady_clock;
using ErrorCode = boost::system::error_code;

class Connection;

/// What the connections of a listener share. Only its I/O thread touches it.
struct ConnectionPool {
  Service* service = nullptr;
  Lanes lanes;
  /// The one that has waited longest for its client comes first.
  std::list<Connection*> open;
  bool stopping = false;
};

/// One client. It lives for as long as an operation or a job refers to it, and reads from top to bottom.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, ConnectionPool& pool)
      : socket_(std::move(socket)), pool_(pool), place_(pool.open.insert(pool.open.end(), this)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { pool_.open.erase(place_); }

  void await_request() {
    if (buffer_.size() > 0) return read_head();
    enter(Phase::kIdle, kIdleTime);
    socket_.async_read_some(buffer_.prepare(kReadBytes), next(&Connection::on_first_bytes));
  }

  /// Answers with an error, and closes.
  void refuse(Status status, const std::string& reason) {
    keep_alive_ = false;
    respond(pool_.service->refuse(status, reason));
  }

  /// Closes if the client has kept the server waiting for that long.
  bool drop_if_stalled(Clock::duration patience) {
    if (phase_ == Phase::kWorking || !socket_.is_open() || Clock::now() - since_ < patience) return false;
    close();
    return true;
  }

  /// The listener is stopping.
  void wind_down() {
    if (phase_ == Phase::kIdle) return close();
    if (phase_ != Phase::kWorking) enter(phase_, kLingerTime);
  }

 private:
  enum class Phase { kIdle, kReading, kWorking, kWriting, kLingering };

  static constexpr unsigned kHttp11 = 11;
  static constexpr std::size_t kReadBytes = 16 << 10;
  /// Closing with bytes unread resets the connection, and the client may lose the response. So read on for a moment.
  static constexpr std::chrono::seconds kLingerTime{2};

  /// A completion handler of one type for every step, so that Beast's operations are compiled once.
  struct Step {
    void operator()(ErrorCode error, std::size_t bytes) const { ((*self).*method)(error, bytes); }

    std::shared_ptr<Connection> self;
    void (Connection::*method)(ErrorCode, std::size_t);
  };

  Step next(void (Connection::*method)(ErrorCode, std::size_t)) { return {shared_from_this(), method}; }

  static Clock::duration time_for(std::size_t bytes) {
    return kTransferTime + std::chrono::seconds(bytes / kSlowestBytesPerSecond);
  }

  void on_first_bytes(ErrorCode error, std::size_t bytes) {
    if (error) return;
    buffer_.commit(bytes);
    read_head();
  }

  void read_head() {
    parser_.emplace();
    parser_->header_limit(kMaxHeadBytes);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
    omit_body_ = false;
    enter(Phase::kReading, kTransferTime);
    http::async_read_header(socket_, buffer_, *parser_, next(&Connection::on_head));
  }

  void on_head(ErrorCode error, std::size_t bytes) {
    // Beast applies its limit to the request line and to the headers separately.
    if (!error && bytes > kMaxHeadBytes) error = http::error::header_limit;
    if (error) return refuse_unread(error);
    keep_alive_ = parser_->keep_alive();
    omit_body_ = parser_->get().method() == http::verb::head;
    RequestHead head;
    try {
      head = request_head();
    } catch (const Refusal& refusal) {
      return refuse(refusal.status(), refusal.what());
    }
    Dispatch dispatch = pool_.service->dispatch(head);
    if (auto* response = std::get_if<Response>(&dispatch)) {
      keep_alive_ = keep_alive_ && parser_->is_done();
      return respond(std::move(*response));
    }
    job_ = std::get<Job>(std::move(dispatch));
    if (head.body_bytes > job_.max_body_bytes) return refuse_unread(http::error::body_limit);
    if (parser_->is_done()) return run_job();
    parser_->body_limit(job_.max_body_bytes);
    enter(Phase::kReading, time_for(head.body_bytes.value_or(job_.max_body_bytes)));
    if (!boost::beast::iequals(head.header("expect"), "100-continue")) return read_body({}, 0);
    static constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(kContinue), next(&Connection::read_body));
  }

  RequestHead request_head() const {
    const auto& request = parser_->get();
    const std::size_t hosts = request.count(http::field::host);
    if (hosts > 1 || (hosts == 0 && request.version() >= kHttp11)) {
      throw Refusal(Status::kBadRequest, "malformed HTTP: a request needs exactly one Host header");
    }
    RequestHead head{.method = request.method_string(), .target = Target::parse(request.target())};
    for (const auto& field : request) {
      const auto [header, is_new] = head.headers.try_emplace(questions::ascii_lower(field.name_string()));
      header->second.append(is_new ? "" : ", ").append(field.value());
    }
    // A whole URL overrules the header (RFC 9112, section 3.2.2).
    if (!head.target.host.empty()) head.headers["host"] = head.target.host;
    if (!parser_->chunked()) head.body_bytes = parser_->content_length().value_or(0);
    return head;
  }

  void read_body(ErrorCode error, std::size_t) {
    if (!error) http::async_read(socket_, buffer_, *parser_, next(&Connection::on_body));
  }

  void on_body(ErrorCode error, std::size_t) {
    if (error) return refuse_unread(error);
    run_job();
  }

  void refuse_unread(ErrorCode error) {
    if (timed_out_) return refuse(Status::kRequestTimeout, "the request took too long to arrive");
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      return refuse(Status::kHeadTooLarge,
                    fmt::format("the URL and headers are limited to {} bytes; POST a long text", kMaxHeadBytes));
    }
    if (error == http::error::body_limit) {
      return refuse(Status::kContentTooLarge, fmt::format("the body is limited to {} bytes", job_.max_body_bytes));
    }
    const bool is_malformed = error.category() == make_error_code(http::error::bad_target).category();
    if (is_malformed) refuse(Status::kBadRequest, "malformed HTTP: " + error.message());
  }

  void run_job() {
    phase_ = Phase::kWorking;
    deadline_.expires_at(Clock::time_point::max());
    const Lane lane = job_.lane(parser_->get().body());
    // The reference travels back with the response, so that the connection is destroyed on the I/O thread.
    pool_.lanes.post(lane, [self = shared_from_this(), io = asio::make_work_guard(socket_.get_executor())]() mutable {
      Response response = self->job_.run(self->parser_->release().body());
      asio::post(io.get_executor(), [self = std::move(self), response = std::move(response)]() mutable {
        self->respond(std::move(response));
      });
    });
  }

  void respond(Response response) {
    keep_alive_ = keep_alive_ && !pool_.stopping;
    message_ = {};
    message_.result(static_cast<unsigned>(response.status));
    // An HTTP/1.0 client keeps a connection only if it is told to.
    message_.set(http::field::connection, keep_alive_ ? "keep-alive" : "close");
    message_.set(http::field::date, questions::utc_text(std::time(nullptr), "%a, %d %b %Y %T GMT"));
    for (const auto& [name, value] : response.headers) message_.insert(name, value);
    if (response.status != Status::kNoContent) {
      message_.set(http::field::content_type, response.content_type);
      message_.content_length(response.body.size());
    }
    if (!omit_body_) message_.body() = std::move(response.body);
    enter(Phase::kWriting, time_for(message_.body().size()));
    http::async_write(socket_, message_, next(&Connection::on_written));
  }

  void on_written(ErrorCode error, std::size_t) {
    if (error) return;
    message_.body().clear();
    message_.body().shrink_to_fit();
    if (keep_alive_ && !pool_.stopping) return await_request();
    socket_.shutdown(Socket::shutdown_send, error);
    enter(Phase::kLingering, kLingerTime);
    buffer_.clear();
    linger(error, 0);
  }

  void linger(ErrorCode error, std::size_t) {
    if (!error) socket_.async_read_some(buffer_.prepare(kReadBytes), next(&Connection::linger));
  }

  void enter(Phase phase, Clock::duration allowed) {
    phase_ = phase;
    since_ = Clock::now();
    pool_.open.splice(pool_.open.end(), pool_.open, place_);
    deadline_.expires_after(pool_.stopping ? std::min<Clock::duration>(allowed, kLingerTime) : allowed);
    deadline_.async_wait([weak = weak_from_this()](ErrorCode) {
      if (const auto self = weak.lock(); self && self->deadline_.expiry() <= Clock::now()) self->on_deadline();
    });
  }

  void on_deadline() {
    if (phase_ != Phase::kReading || timed_out_) return close();
    // This ends the read, and leaves a way to say why.
    timed_out_ = true;
    ErrorCode ignored;
    socket_.shutdown(Socket::shutdown_receive, ignored);
    enter(Phase::kReading, kLingerTime);
  }

  void close() {
    ErrorCode ignored;
    socket_.close(ignored);
  }

  Socket socket_;
  ConnectionPool& pool_;
  std::list<Connection*>::iterator place_;

  Phase phase_ = Phase::kIdle;
  Clock::time_point since_;
  asio::steady_timer deadline_{socket_.get_executor()};
  bool timed_out_ = false;

  /// Its bound also stops an endless line between chunks.
  boost::beast::flat_buffer buffer_{2 * kMaxHeadBytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  Job job_;
  http::response<http::string_body> message_;
  bool keep_alive_ = false;
  bool omit_body_ = false;
};

}  // namespace freshet::server
