#include "operators/link_graph.hpp"

#include <algorithm>
#include <iterator>

#include "operators/primitives/sort.hpp"

namespace freshet {

EdgeChanges compare_edges(const Adjacency& was, const Adjacency& is, std::span<const ArticleId> sources,
                          std::span<const ArticleId> targets, const Parallel& parallel) {
  // The sources come first. An edge from one of them to a target counts there.
  const auto far_ends = [&](const Adjacency& graph, std::size_t i) {
    if (i < sources.size()) return graph.targets(sources[i]);
    std::vector<ArticleId> found = graph.sources(targets[i - sources.size()]);
    std::erase_if(found, [&](ArticleId source) { return std::ranges::binary_search(sources, source); });
    return found;
  };
  constexpr std::size_t kArticlesPerTask = 1024;
  const std::size_t articles = sources.size() + targets.size();
  std::vector<EdgeChanges> parts(articles / kArticlesPerTask + 1);
  parallel(articles, kArticlesPerTask, [&](std::size_t begin, std::size_t end) {
    EdgeChanges& part = parts[begin / kArticlesPerTask];
    for (std::size_t i = begin; i < end; ++i) {
      const std::vector<ArticleId> ends_before = far_ends(was, i);
      const std::vector<ArticleId> ends = far_ends(is, i);
      if (ends == ends_before) continue;
      part.gained += std::ssize(ends) - std::ssize(ends_before);
      std::ranges::set_symmetric_difference(ends_before, ends, std::back_inserter(part.relinked));
      part.relinked.push_back(i < sources.size() ? sources[i] : targets[i - sources.size()]);
    }
  });
  EdgeChanges changes;
  std::vector<std::uint64_t> relinked;
  for (const EdgeChanges& part : parts) {
    changes.gained += part.gained;
    for (const ArticleId article : part.relinked) relinked.push_back(raw(article));
  }
  sort_keys(relinked);
  relinked.erase(std::unique(relinked.begin(), relinked.end()), relinked.end());
  for (const std::uint64_t article : relinked) changes.relinked.push_back(static_cast<ArticleId>(article));
  return changes;
}

}  // namespace freshet
