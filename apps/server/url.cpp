#include "apps/server/url.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <new>

namespace freshet::server {
namespace {

std::string form_decode(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

}  // namespace

std::string_view path_of(std::string_view target) { return target.substr(0, target.find('?')); }

questions::Arguments query_of(std::string_view target) {
  questions::Arguments arguments;
  for (std::size_t start = path_of(target).size() + 1; start < target.size();) {
    const std::string_view pair = target.substr(start, target.find('&', start) - start);
    const std::string_view name = pair.substr(0, pair.find('='));
    const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
    if (!pair.empty()) arguments.add(form_decode(name), form_decode(value));
    start += pair.size() + 1;
  }
  return arguments;
}

std::string percent_decode(std::string_view text) {
  // To curl, a length of 0 asks for strlen().
  if (text.empty()) return {};
  int length = 0;
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &length), curl_free);
  if (!decoded) throw std::bad_alloc();
  return {decoded.get(), static_cast<std::size_t>(length)};
}

}  // namespace freshet::server
