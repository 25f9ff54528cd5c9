#include "engine/store/link_graph.hpp"

#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

std::vector<ArticleId> distinct_but(std::vector<ArticleId> articles, ArticleId self) {
  sort_distinct(articles);
  std::erase(articles, self);
  return articles;
}

}  // namespace

std::optional<ArticleId> LinkGraph::resolve(TitleId title) const {
  for (std::size_t followed = 0; followed <= kMaxRedirects; ++followed) {
    const auto naming = catalogue_->naming(title);
    if (!naming) break;
    if (naming->redirect == kNo<TitleId>) return naming->record;
    title = naming->redirect;
  }
  return std::nullopt;
}

bool LinkGraph::empty() const {
  return catalogue_->table(CatalogueTable::kLinks).size_bound() == 0 &&
         catalogue_->table(CatalogueTable::kImportedOut).size_bound() == 0;
}

// The titles that resolve to the article, found backwards along the redirects.
std::vector<TitleId> LinkGraph::titles_of(ArticleId article, const Record& record) const {
  std::vector<TitleId> titles;
  const auto add_if_naming = [&](TitleId title, ArticleId named) {
    const auto naming = catalogue_->naming(title);
    if (naming && naming->record == named) titles.push_back(title);
  };
  add_if_naming(record.title, article);
  for (const TitleId alias : catalogue_->aliases(article)) add_if_naming(alias, article);

  const TableStack redirects_to = catalogue_->table(CatalogueTable::kRedirectsTo);
  for (std::size_t followed = 0, done = 0; followed < kMaxRedirects && done < titles.size(); ++followed) {
    for (const std::size_t end = titles.size(); done < end; ++done) {
      for (const ArticleId redirect : redirects_to.paired_with<ArticleId>(raw(titles[done]))) {
        add_if_naming(catalogue_->record(redirect).value().title, redirect);
      }
    }
  }
  return titles;
}

std::vector<ArticleId> LinkGraph::targets(ArticleId article) const {
  auto found = catalogue_->table(CatalogueTable::kImportedOut).paired_with<ArticleId>(raw(article));
  for (const TitleId title : catalogue_->links(article)) {
    if (const auto target = resolve(title)) found.push_back(*target);
  }
  return distinct_but(std::move(found), article);
}

std::vector<ArticleId> LinkGraph::sources(ArticleId article) const {
  const auto record = catalogue_->record(article);
  if (!record || !record->is_article()) return {};
  auto found = catalogue_->table(CatalogueTable::kImportedIn).paired_with<ArticleId>(raw(article));
  for (const TitleId title : titles_of(article, *record)) {
    const auto linking = catalogue_->table(CatalogueTable::kLinksTo).paired_with<ArticleId>(raw(title));
    found.insert(found.end(), linking.begin(), linking.end());
  }
  return distinct_but(std::move(found), article);
}

std::vector<ArticleId> LinkGraph::neighbours(ArticleId article) const {
  std::vector<ArticleId> found = sources(article);
  for (const ArticleId target : targets(article)) found.push_back(target);
  return distinct_but(std::move(found), article);
}

}  // namespace freshet
