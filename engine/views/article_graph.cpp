#include "engine/views/article_graph.hpp"

namespace freshet {

Pulls ArticleGraph::pulls(std::uint32_t article) const {
  const std::vector<ArticleId> neighbours = links_.neighbours(ArticleId{article});
  Pulls pulls{.degree = static_cast<float>(neighbours.size())};
  for (const ArticleId neighbour : neighbours) pulls.edges.push_back({raw(neighbour), kPull / pulls.degree});
  return pulls;
}

std::vector<Pull> ArticleGraph::dependents(std::uint32_t article) const {
  std::vector<Pull> edges;
  for (const ArticleId neighbour : links_.neighbours(ArticleId{article})) {
    edges.push_back({raw(neighbour), sensitivity(raw(neighbour))});
  }
  return edges;
}

}  // namespace freshet
