#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/store/catalogue.hpp"

namespace freshet {

/// A longer chain of redirects leads nowhere, as does a loop.
inline constexpr std::size_t kMaxRedirects = 32;

/// The links between stored articles, resolved through redirects as they are read, with the imported edges. Each
/// list is distinct, in order of id, and without the article itself.
class LinkGraph {
 public:
  explicit LinkGraph(const Catalogue& catalogue) : catalogue_(&catalogue) {}

  /// The article that a title leads to.
  std::optional<ArticleId> resolve(TitleId title) const;

  /// Whether no record has a link, resolved or not.
  bool empty() const;

  std::vector<ArticleId> targets(ArticleId article) const;
  std::vector<ArticleId> sources(ArticleId article) const;
  /// Both, since retrofitting takes the graph as undirected.
  std::vector<ArticleId> neighbours(ArticleId article) const;

 private:
  std::vector<TitleId> titles_of(ArticleId article, const Record& record) const;

  const Catalogue* catalogue_;
};

}  // namespace freshet
