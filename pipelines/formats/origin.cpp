#include "pipelines/formats/origin.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operators/text/scanning.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kProjects[] = {"wikipedia", "wiktionary", "wikibooks",   "wikinews",
                                          "wikiquote", "wikisource", "wikiversity", "wikivoyage"};

std::string wikimedia_url(std::string_view subdomain, std::string_view project) {
  return fmt::format("https://{}.{}.org/wiki/$1", subdomain, project);
}

}  // namespace

Origin Origin::of_page(std::string_view url) {
  const std::size_t host = url.find("://");
  const std::size_t dot = url.find('.');
  if (host == kNowhere || dot == kNowhere || dot < host) return {};
  const std::string_view code = url.substr(host + 3, dot - host - 3);
  if (!url.substr(dot).starts_with(".wikipedia.org") || code == "www") return {};
  return {std::string(code), wikimedia_url(code, "wikipedia")};
}

Origin Origin::of_wiki(std::string_view id) {
  constexpr std::size_t kMaxCodeLetters = 3;
  const std::size_t suffix = std::min(id.rfind("wik"), id.size());
  Origin origin{std::string(id.substr(0, std::min(suffix, id.find('_'))))};
  if (origin.language.size() > kMaxCodeLetters && origin.language != "simple") return {};
  const std::string_view project = id.substr(suffix) == "wiki" ? "wikipedia" : id.substr(suffix);
  std::string subdomain(id.substr(0, suffix));
  std::ranges::replace(subdomain, '_', '-');
  // "my_wiki" is MediaWiki's default for a wiki of one's own.
  if (is_one_of(project, kProjects) && !subdomain.empty() && !subdomain.ends_with('-')) {
    origin.page_url = wikimedia_url(subdomain, project);
  }
  return origin;
}

std::string page_url_like(std::string_view main_page) {
  if (!main_page.starts_with("http://") && !main_page.starts_with("https://")) return {};
  const std::size_t path = main_page.find('/', main_page.find("//") + 2);
  if (path == kNowhere || main_page.ends_with('/')) return {};
  // The title may have slashes of its own, so the usual starts of one come first.
  for (const std::string_view mark : {"?title=", "/index.php/", "/wiki/"}) {
    const std::size_t at = main_page.find(mark, path);
    if (at != kNowhere) return fmt::format("{}$1", main_page.substr(0, at + mark.size()));
  }
  return fmt::format("{}$1", main_page.substr(0, main_page.rfind('/') + 1));
}

}  // namespace freshet::input
