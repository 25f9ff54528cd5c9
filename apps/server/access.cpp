#include "apps/server/access.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "apps/questions/text.hpp"
#include "apps/server/listener.hpp"

namespace freshet::server {
namespace {

constexpr std::string_view kAnyOrigin = "*";

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// In lower case, and without its port.
std::string host_name(std::string_view host) {
  return questions::ascii_lower(host.ends_with(']') ? host : host.substr(0, host.rfind(':')));
}

/// As a browser would send it.
std::string normalize_origin(std::string_view given) {
  if (given == kAnyOrigin) return std::string(given);
  std::string origin = questions::ascii_lower(given.ends_with('/') ? given.substr(0, given.size() - 1) : given);
  const std::size_t scheme_end = origin.find("://");
  if (scheme_end == std::string::npos || origin.find_first_of("/*, ", scheme_end + 3) != std::string::npos) {
    throw UsageError(fmt::format("--allow-origin takes * or one site, such as https://example.org, not \"{}\"", given));
  }
  const std::string_view default_port = origin.starts_with("https:") ? ":443" : ":80";
  if (origin.ends_with(default_port)) origin.resize(origin.size() - default_port.size());
  return origin;
}

/// A browser names the page's site on every request that could write, or whose answer another site could read.
bool comes_from_another_site(const RequestHead& head) {
  if (!head.headers.contains("origin")) return false;
  const std::string origin = questions::ascii_lower(head.header("origin"));
  const std::string host = questions::ascii_lower(head.header("host"));
  return origin != "http://" + host && origin != "https://" + host;
}

/// Its time does not tell how much of a guess was right.
bool equals_secret(std::string_view guess, std::string_view secret) {
  std::size_t difference = guess.size() ^ secret.size();
  for (std::size_t i = 0; i < guess.size(); ++i) {
    difference |= static_cast<unsigned char>(guess[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

bool carries_token(const RequestHead& head, std::string_view token) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view credentials = head.header("authorization");
  return credentials.size() > kScheme.size() &&
         questions::ascii_lower(credentials.substr(0, kScheme.size())) == kScheme &&
         equals_secret(credentials.substr(kScheme.size()), token);
}

}  // namespace

Access::Access(ServerOptions options, bool on_loopback) : options_(std::move(options)), on_loopback_(on_loopback) {
  if (options_.writable && options_.token.empty() && (!on_loopback_ || !options_.allowed_hosts.empty())) {
    throw UsageError(
        "--writable needs a bearer token once other machines can reach the server; "
        "give --token-file FILE or set FRESHET_TOKEN");
  }
  for (std::string& origin : options_.allowed_origins) origin = normalize_origin(origin);
  for (std::string& host : options_.allowed_hosts) host = host_name(host);
}

void Access::check_read(const RequestHead& head) const {
  check_host(head);
  if (comes_from_another_site(head) && shared_with(head).empty()) {
    throw Refusal(Status::kForbidden, "this server is closed to other sites' pages; --allow-origin lets one read");
  }
}

void Access::check_write(const RequestHead& head) const {
  if (!options_.writable) throw Refusal(Status::kForbidden, "this server only reads; start it with --writable");
  if (comes_from_another_site(head)) throw Refusal(Status::kForbidden, "another site's page may never write");
  if (!options_.token.empty() && !carries_token(head, options_.token)) {
    throw Refusal(Status::kUnauthorized, "a write needs the server's token, as \"Authorization: Bearer TOKEN\"");
  }
}

std::string_view Access::shared_with(const RequestHead& head) const {
  const std::string_view origin = head.header("origin");
  if (origin.empty()) return {};
  if (contains(options_.allowed_origins, kAnyOrigin)) return kAnyOrigin;
  return contains(options_.allowed_origins, origin) ? origin : std::string_view();
}

// Any site can point its own name at 127.0.0.1, and its pages then pass for ours. Only the Host header shows it.
void Access::check_host(const RequestHead& head) const {
  if (!on_loopback_ && options_.allowed_hosts.empty()) return;
  const std::string host = host_name(head.header("host"));
  const bool is_ours = host.empty() || host == "localhost" || host.ends_with(".localhost") || is_ip_address(host) ||
                       contains(options_.allowed_hosts, host);
  if (!is_ours) {
    throw Refusal(Status::kForbidden, fmt::format("this server is not \"{}\"; --allow-host adds a name", host));
  }
}

}  // namespace freshet::server
