#include "pipelines/follow/wiki.hpp"

#include <nlohmann/json.hpp>

#include "pipelines/formats/json_integer.hpp"
#include "pipelines/wikitext/page.hpp"

namespace freshet::follow {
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

SiteInfo site_of(const json& reply) {
  const std::string language = reply.value("/query/general/lang"_json_pointer, "en");
  SiteInfo site{reply.value("/query/general/wikiid"_json_pointer, ""), language,
                input::Site(reply.value("/query/general/case"_json_pointer, "first-letter"), language)};
  for (const json& space : listed(reply, "namespaces")) {
    site.titles.add_namespace(input::integer_of<int>(space.at("id")), space.value("name", ""));
  }
  return site;
}

}  // namespace

const SiteInfo& Wiki::site() {
  if (!site_) site_ = site_of(api_.query({{"meta", "siteinfo"}, {"siprop", "general|namespaces"}}));
  return *site_;
}

Wiki::Listing Wiki::list(int space, const Parameters& from) {
  const Parameters all = {
      {"generator", "allpages"}, {"gapnamespace", std::to_string(space)}, {"gaplimit", std::to_string(kBatchPages)}};
  Listing listing;
  listing.rest = read_pages(all + from, listing.pages);
  return listing;
}

std::vector<Article> Wiki::fetch(const std::string& key, const std::set<std::string>& names) {
  std::vector<Article> records;
  for (const std::string& batch : batches_of(names)) {
    Parameters rest;
    do {
      rest = read_pages(Parameters{{key, batch}} + rest, records);
    } while (!rest.empty());
  }
  return records;
}

Parameters Wiki::read_pages(const Parameters& selection, std::vector<Article>& records) {
  const Parameters content = {{"prop", "revisions|info"}, {"rvprop", "ids|content"}, {"rvslots", "main"}};
  const json reply = api_.query(selection + content);
  for (const json& page : listed(reply, "pages")) {
    if (std::optional<Article> record = record_of(page)) records.push_back(std::move(*record));
  }
  return continuation(reply);
}

std::optional<Article> Wiki::record_of(const json& page) {
  if (!page.contains("pageid")) return std::nullopt;
  const std::string id = std::to_string(input::integer_of<std::uint64_t>(page["pageid"]));
  if (page.contains("missing") || !namespaces_.contains(input::integer_of<int>(page.at("ns")))) {
    return Article{.id = id, .deleted = true};
  }
  if (!page.contains("revisions")) return std::nullopt;  // It comes in another reply.

  const json& revision = page["revisions"].at(0);
  const auto revision_id = input::integer_of<std::uint64_t>(revision.at("revid"));
  const std::string title = page.at("title");
  const std::string wikitext = revision.value("/slots/main/content"_json_pointer, "");
  return input::to_article({id, revision_id, title, wikitext, page.value("redirect", false)}, site().titles);
}

}  // namespace freshet::follow
