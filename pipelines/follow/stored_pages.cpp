#include "pipelines/follow/stored_pages.hpp"

#include "engine/store/state.hpp"
#include "operators/text/titles.hpp"

namespace freshet::follow {

std::vector<StoredPage> stored_under(const Snapshot& snapshot, std::string_view title, bool case_sensitive) {
  const Catalogue& catalogue = State::of(snapshot).catalogue;
  const auto titles = catalogue.titles();
  const std::optional<TitleId> known = titles.find(normalize_title(title, case_sensitive));
  if (!known) return {};

  std::vector<StoredPage> pages;
  for (const ArticleId id : catalogue.table(CatalogueTable::kClaims).paired_with<ArticleId>(raw(*known))) {
    StoredPage& page = pages.emplace_back();
    page.id = catalogue.given_id(id);
    page.title = catalogue.title_of(catalogue.record(id).value());
    for (const TitleId alias : catalogue.aliases(id)) page.redirects.emplace_back(titles.text(alias));
  }
  return pages;
}

}  // namespace freshet::follow
