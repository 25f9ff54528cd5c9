#include "pipelines/http/client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <regex>

#include "freshet/version.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::http {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kIdleTimeout{60};
constexpr long kMaxRedirects = 10;
constexpr long kReceiveBytes = 256 << 10;

template <auto kFree>
struct Free {
  void operator()(auto* handle) const { kFree(handle); }
};

template <class Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

/// Names freshet and its operator, as Wikimedia requires.
std::string user_agent(const std::string& contact) {
  if (std::ranges::any_of(contact, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; })) {
    throw UsageError("`contact` must be one line that tells the wiki's operators how to reach you, such as an email");
  }
  return fmt::format("freshet/{} ({})", version(), contact.empty() ? "streams a dump into word vectors" : contact);
}

/// Empty if libcurl's own choice stands. That is made when it is built, and a wheel takes it to other systems.
std::string system_ca_file() {
  if (const char* chosen = std::getenv("SSL_CERT_FILE"); chosen != nullptr && *chosen != '\0') return chosen;
  const auto exists = [](const char* path) { return ::access(path, R_OK) == 0; };
  const char* const built_in = curl_version_info(CURLVERSION_NOW)->cainfo;
  if (built_in == nullptr || exists(built_in)) return {};
  constexpr const char* kBundles[] = {
      "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch, Gentoo
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat
      "/etc/pki/tls/certs/ca-bundle.crt",                   // Amazon Linux
      "/etc/ssl/ca-bundle.pem",                             // SUSE
      "/etc/ssl/cert.pem",
  };
  const auto* const found = std::ranges::find_if(kBundles, exists);
  return found != std::end(kBundles) ? *found : "";
}

}  // namespace

class Client::Impl {
 public:
  explicit Impl(Settings settings) : settings_(std::move(settings)) {
    set(CURLOPT_USERAGENT, user_agent(settings_.contact).c_str());
    const std::string ca_file = settings_.ca_file.empty() ? system_ca_file() : settings_.ca_file;
    if (!ca_file.empty()) set(CURLOPT_CAINFO, ca_file.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_MAXREDIRS, kMaxRedirects);
    set(CURLOPT_COOKIEFILE, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_BUFFERSIZE, kReceiveBytes);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_HEADERFUNCTION, on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
  }

  ~Impl() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  int send(const Request& request) {
    curl_multi_remove_handle(multi_.get(), easy_.get());
    configure(request);
    reply_ = {.follows_redirects = !request.form};
    curl_multi_add_handle(multi_.get(), easy_.get());
    wait_until([this] { return reply_.has_headers; });
    if (!reply_.has_headers) throw_if_failed();
    return status();
  }

  std::optional<std::string> header(const std::string& name) const {
    curl_header* found = nullptr;
    if (curl_easy_header(easy_.get(), name.c_str(), 0, CURLH_HEADER, -1, &found) != CURLHE_OK) return std::nullopt;
    return found->value;
  }

  std::string url() const {
    const char* url = nullptr;
    curl_easy_getinfo(easy_.get(), CURLINFO_EFFECTIVE_URL, &url);
    return url;
  }

  std::optional<std::chrono::seconds> retry_after() const {
    curl_off_t seconds = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RETRY_AFTER, &seconds);
    return seconds > 0 ? std::optional(std::chrono::seconds(seconds)) : std::nullopt;
  }

  std::size_t read(std::span<char> into) {
    wait_until([this] { return has_unread(); });
    if (!has_unread()) throw_if_failed();
    const std::size_t size = reply_.body.copy(into.data(), into.size(), reply_.consumed);
    reply_.consumed += size;
    if (!has_unread()) {
      reply_.body.clear();
      reply_.consumed = 0;
    }
    return size;
  }

  bool ready() {
    if (!has_unread()) advance();
    return has_unread() || reply_.result;
  }

 private:
  struct Reply {
    bool follows_redirects = false;
    bool has_headers = false;
    std::string body;  ///< Received only when it is empty, so a slow reader holds the server back.
    std::size_t consumed = 0;
    std::optional<CURLcode> result;
  };

  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode code = curl_easy_setopt(easy_.get(), option, value);
    if (code != CURLE_OK) throw Error(fmt::format("libcurl refused an option: {}", curl_easy_strerror(code)));
  }

  void configure(const Request& request) {
    headers_.reset();
    for (const std::string& line : request.headers) {
      if (line.find_first_of("\r\n") != std::string::npos) throw InputError("a request's header holds a line break");
      headers_.reset(allocated(curl_slist_append(headers_.release(), line.c_str())));
    }
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_ACCEPT_ENCODING, request.compressed ? "" : nullptr);
    set(CURLOPT_FOLLOWLOCATION, request.form ? 0L : 1L);
    set(CURLOPT_HTTPGET, 1L);
    if (request.headers_only) set(CURLOPT_NOBODY, 1L);
    if (request.form) set(CURLOPT_COPYPOSTFIELDS, request.form->c_str());
  }

  int status() const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    return static_cast<int>(code);
  }

  bool has_unread() const { return reply_.consumed < reply_.body.size(); }

  /// Also returns when the transfer has ended.
  template <class Condition>
  void wait_until(Condition arrived) {
    const auto deadline = Clock::now() + kIdleTimeout;
    for (;;) {
      if (settings_.stop.stop_requested()) throw Cancelled();
      if (!arrived()) advance();
      if (arrived() || reply_.result) return;
      if (Clock::now() > deadline) {
        throw ConnectionError(fmt::format("the server sent nothing for {} seconds", kIdleTimeout.count()));
      }
      int events = 0;
      curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(kWaitInterval.count()), &events);
      if (events == 0 && settings_.on_wait) settings_.on_wait();
    }
  }

  void advance() {
    int count = 0;
    const CURLMcode code = curl_multi_perform(multi_.get(), &count);
    if (code != CURLM_OK) throw Error(fmt::format("libcurl failed: {}", curl_multi_strerror(code)));
    if (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) reply_.result = message->data.result;
  }

  void throw_if_failed() const {
    if (reply_.result == CURLE_OK) return;
    const std::string cause = error_[0] != '\0' ? error_.data() : curl_easy_strerror(*reply_.result);
    if (reply_.result == CURLE_URL_MALFORMAT || reply_.result == CURLE_UNSUPPORTED_PROTOCOL) throw UsageError(cause);
    if (reply_.result == CURLE_PEER_FAILED_VERIFICATION) {
      throw ConnectionError(cause + "; to trust a private authority, give `ca_file` or set SSL_CERT_FILE", false);
    }
    throw ConnectionError(cause,
                          reply_.result != CURLE_SSL_CACERT_BADFILE && reply_.result != CURLE_TOO_MANY_REDIRECTS);
  }

  static std::size_t on_header(char* data, std::size_t, std::size_t size, void* self) noexcept {
    auto& client = *static_cast<Impl*>(self);
    if (trim({data, size}).empty()) {
      const int kind = client.status() / 100;
      const bool redirected = kind == 3 && client.reply_.follows_redirects && client.header("Location");
      client.reply_.has_headers = kind != 1 && !redirected;
    }
    return size;
  }

  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self) noexcept {
    static_cast<Impl*>(self)->reply_.body.append(data, size);
    return size;
  }

  Settings settings_;
  Reply reply_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, Free<curl_slist_free_all>> headers_;
  std::unique_ptr<CURL, Free<curl_easy_cleanup>> easy_{allocated(curl_easy_init())};
  std::unique_ptr<CURLM, Free<curl_multi_cleanup>> multi_{allocated(curl_multi_init())};
};

Client::Client(Settings settings) : impl_(std::make_unique<Impl>(std::move(settings))) {}
Client::~Client() = default;

int Client::send(const Request& request) { return impl_->send(request); }
std::optional<std::string> Client::header(const std::string& name) const { return impl_->header(name); }
std::string Client::url() const { return impl_->url(); }
std::optional<std::chrono::seconds> Client::retry_after() const { return impl_->retry_after(); }
std::size_t Client::read(std::span<char> into) { return impl_->read(into); }
bool Client::ready() { return impl_->ready(); }

std::string Client::read_all(std::size_t limit) {
  std::string body;
  std::array<char, CURL_MAX_WRITE_SIZE> buffer;
  while (const std::size_t size = read(buffer)) {
    body.append(buffer.data(), size);
    if (body.size() > limit) throw InputError(fmt::format("the reply is longer than the limit of {} bytes", limit));
  }
  return body;
}

bool is_email_or_url(std::string_view contact) {
  // The patterns of contact_info.lua in Wikimedia's operations-puppet: an email, a URL, and two ways to name a user.
  static const std::regex kContact(
      R"([\w.+-]@[\w-]*[A-Za-z][\w-]*\.[A-Za-z]{2}|https?://[\w/.%-]|)"
      R"(\([A-Za-z0-9]+:[A-Za-z0-9-]+; [Uu]ser:[\w\s.()-]+\)|\[\[[Uu]ser:[\w\s.()-]+\]\])");
  constexpr std::size_t kMaxAgentBytes = 512;
  const std::string agent = user_agent(std::string(contact));
  return agent.size() <= kMaxAgentBytes && std::regex_search(agent, kContact);
}

}  // namespace freshet::http
