#include "apps/server/message.hpp"

#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <fmt/core.h>

#include <cctype>

namespace freshet::server {
namespace {

/// Browsers leave brackets in a query as they are, and curl leaves everything.
std::string with_strays_escaped(std::string_view text) {
  constexpr auto kAllowed = boost::urls::pchars + '/' + '?';
  const auto is_hex = [&](std::size_t at) {
    return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at]));
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_fine = kAllowed(text[at]) || (text[at] == '%' && is_hex(at + 1) && is_hex(at + 2));
    escaped += is_fine ? std::string(1, text[at]) : fmt::format("%{:02X}", static_cast<unsigned char>(text[at]));
  }
  return escaped;
}

}  // namespace

Target Target::parse(std::string_view text) {
  const bool is_path = text.starts_with('/');
  const std::size_t path = is_path ? 0 : std::min(text.find_first_of("/?", text.find("://") + 3), text.size());
  const std::string escaped = std::string(text.substr(0, path)) + with_strays_escaped(text.substr(path));
  const auto url = is_path ? boost::urls::parse_origin_form(escaped) : boost::urls::parse_absolute_uri(escaped);
  if (!url || (!is_path && (url->encoded_host().empty() || url->has_userinfo()))) {
    throw Refusal(Status::kBadRequest, "malformed HTTP: the target is neither a path nor a URL");
  }
  Target target{.host = std::string(url->encoded_host_and_port()), .path = url->path()};
  if (target.path.empty()) target.path = "/";
  for (const auto& parameter : url->params(boost::urls::encoding_opts(/*space_as_plus=*/true))) {
    if (parameter.has_value || !parameter.key.empty()) target.query.add(parameter.key, parameter.value);
  }
  return target;
}

}  // namespace freshet::server
