#include "pipelines/follow/wiki.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <utility>

#include "pipelines/wikitext/page.hpp"

namespace freshet::mediawiki {
namespace {

using nlohmann::json;

constexpr std::size_t kBatchPages = 50;    // The API's limit.
constexpr std::size_t kBatchBytes = 2400;  // Escaped, three times that; web servers refuse an address over 8 KiB.

/// The names, joined with bars into as few values as the limits allow.
std::vector<std::string> batches_of(const std::set<std::string>& names) {
  std::vector<std::string> batches;
  std::size_t pages = 0;
  for (const std::string& name : names) {
    if (batches.empty() || pages == kBatchPages || batches.back().size() + name.size() >= kBatchBytes) {
      batches.push_back(name);
      pages = 1;
    } else {
      batches.back().append("|").append(name);
      ++pages;
    }
  }
  return batches;
}

std::string page_url_of(const json& reply) {
  // "server" may have no scheme, which "base" has.
  const std::string base = reply.value("/query/general/base"_json_pointer, "");
  const std::string path = reply.value("/query/general/articlepath"_json_pointer, "");
  if (!http::is_url(base) || !path.starts_with('/')) return {};
  return http::resolve(base, path);
}

SiteInfo site_of(const json& reply, std::set<int> wanted) {
  const std::string language = reply.value("/query/general/lang"_json_pointer, "en");
  SiteInfo site{reply.value("/query/general/wikiid"_json_pointer, ""), language,
                input::Site(reply.value("/query/general/case"_json_pointer, "first-letter"), language),
                page_url_of(reply)};
  for (const json& space : listed(reply, "namespaces")) {
    const int id = integer_of<int>(space.at("id"));
    site.titles.add_namespace(id, space.value("name", ""));
    if (id >= 0) wanted.erase(id);
  }
  wanted.erase(0);
  if (!wanted.empty()) throw UsageError(fmt::format("`namespaces`: the wiki has no namespace {}", *wanted.begin()));
  return site;
}

}  // namespace

const SiteInfo& Wiki::site() {
  if (site_) return *site_;
  site_ = site_of(api_.query({{"meta", "siteinfo"}, {"siprop", "general|namespaces"}}), namespaces_);
  if (!templates_file_.empty()) site_->titles.read_templates(templates_file_);
  return *site_;
}

Wiki::Listing Wiki::list(int space, const Parameters& from) {
  const Parameters all = {
      {"generator", "allpages"}, {"gapnamespace", std::to_string(space)}, {"gaplimit", std::to_string(kBatchPages)}};
  Listing listing;
  listing.rest = read_pages(all, from, listing.pages);
  return listing;
}

std::vector<Article> Wiki::fetch(const std::string& key, const std::set<std::string>& names) {
  std::vector<Article> records;
  for (const std::string& batch : batches_of(names)) read_pages({{key, batch}}, {}, records);
  return records;
}

Parameters Wiki::read_pages(const Parameters& selection, Parameters from, std::vector<Article>& records) {
  const Parameters content = {{"prop", "info|revisions"}, {"rvprop", "ids|content"}, {"rvslots", "main"}};
  std::set<json> redirects;  // Only the first reply of a batch has the pages' info.
  for (std::string skipped;;) {
    const json reply = api_.query(selection + content + from);
    for (const json& page : listed(reply, "pages")) {
      const json id = page.value("pageid", json());
      if (page.value("redirect", false)) redirects.insert(id);
      if (std::optional<Article> record = record_of(page, redirects.contains(id))) {
        records.push_back(std::move(*record));
      }
    }
    Parameters rest = continuation(reply);
    if (!rest.contains("rvcontinue")) return rest;
    // "PAGE|REVISION" names the page that did not fit. If it is named twice, it does not fit a reply of its own.
    std::string& next = rest["rvcontinue"];
    const std::uint64_t page = std::strtoull(next.c_str(), nullptr, 10);
    if (next == skipped) throw InputError(fmt::format("the wiki's replies do not get past page {}", page));
    if (next == from["rvcontinue"]) {
      session_.report(
          fmt::format("skipped page {}: it is larger than the wiki lets a reply be ($wgAPIMaxResultSize)", page));
      skipped = std::exchange(next, fmt::format("{}|0", page + 1));
    }
    from = std::move(rest);
  }
}

std::optional<Article> Wiki::record_of(const json& page, bool is_redirect) {
  if (!page.contains("pageid")) return std::nullopt;
  const std::string id = std::to_string(integer_of<std::uint64_t>(page["pageid"]));
  if (page.contains("missing") || !namespaces_.contains(integer_of<int>(page.at("ns")))) {
    return Article{.id = id, .deleted = true};
  }
  if (!page.contains("revisions") || page["revisions"].empty()) return std::nullopt;  // It comes in another reply.

  const json& revision = page["revisions"].at(0);
  const auto revision_id = integer_of<std::uint64_t>(revision.at("revid"));
  const std::string title = page.at("title");
  const auto text = "/slots/main/content"_json_pointer;
  if (!revision.contains(text)) {
    session_.report(fmt::format("skipped page {}: the wiki withholds its text, or could not load it", id));
    return std::nullopt;
  }
  const std::string wikitext = revision[text];
  return input::to_article({id, revision_id, title, wikitext, is_redirect}, site().titles);
}

}  // namespace freshet::mediawiki
