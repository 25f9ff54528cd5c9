#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "freshet/article.hpp"
#include "pipelines/follow/action_api.hpp"
#include "pipelines/wikitext/site.hpp"

namespace freshet::mediawiki {

/// What a wiki says of itself.
struct SiteInfo {
  std::string id;  ///< Such as "enwiki".
  std::string language;
  input::Site titles;
  std::string page_url;  ///< With "$1" for the title, or empty.
};

/// The present state of a wiki's pages, as records. A page that is gone, or outside the namespaces, is a deletion.
class Wiki {
 public:
  /// A part of a namespace, in the order of its titles.
  struct Listing {
    std::vector<Article> pages;
    Parameters rest;  ///< Empty after the last part.
  };

  Wiki(ActionApi& api, const Session& session, std::set<int> namespaces, std::string templates_file)
      : api_(api), session_(session), namespaces_(std::move(namespaces)), templates_file_(std::move(templates_file)) {}

  const std::set<int>& namespaces() const { return namespaces_; }
  /// Asked for once. Throws UsageError if the wiki lacks one of the namespaces.
  const SiteInfo& site();

  /// A title that has no page gives no record, nor does a page whose text the wiki cannot give.
  std::vector<Article> pages_titled(const std::set<std::string>& titles) { return fetch("titles", titles); }
  std::vector<Article> pages_with_ids(const std::set<std::string>& ids) { return fetch("pageids", ids); }
  /// `from` is empty, or the `rest` of the part before.
  Listing list(int space, const Parameters& from);

 private:
  std::vector<Article> fetch(const std::string& key, const std::set<std::string>& names);
  /// Appends the records of one batch of pages, however many replies it takes. Returns what asks for the next batch.
  Parameters read_pages(const Parameters& selection, Parameters from, std::vector<Article>& records);
  std::optional<Article> record_of(const nlohmann::json& page, bool is_redirect);

  ActionApi& api_;
  const Session& session_;
  std::set<int> namespaces_;
  std::string templates_file_;
  std::optional<SiteInfo> site_;
};

}  // namespace freshet::mediawiki
