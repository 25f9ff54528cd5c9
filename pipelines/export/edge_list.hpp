#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "engine/io/line_reader.hpp"
#include "freshet/article.hpp"
#include "operators/primitives/ids.hpp"

namespace freshet::links {

/// What a name leads to in a store.
struct Found {
  ArticleId article;
  bool through_redirect = false;
  bool titled = true;
};

using Finder = std::function<std::optional<Found>(const ArticleName&)>;

using Edge = std::pair<ArticleId, ArticleId>;
using Edges = std::vector<Edge>;

struct EdgeList {
  Edges edges;               ///< From and to, between two different stored articles.
  std::uint64_t listed = 0;  ///< All the edges in the file.
  ArticleName::Kind matched_by = ArticleName::Kind::kTitle;
};

/// Streams a WikiLinkGraphs file or an adjacency list, told apart by content, and keeps the edges between stored
/// articles. Unless `by` says whether to match ids or titles, it takes those that fit the store. Throws InputError.
EdgeList read_edge_list(LineReader& lines, const Finder& find, std::optional<ArticleName::Kind> by);

}  // namespace freshet::links
