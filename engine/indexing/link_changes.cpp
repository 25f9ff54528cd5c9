#include "engine/indexing/link_changes.hpp"

#include <algorithm>
#include <mutex>

#include "operators/primitives/sort.hpp"

namespace freshet {

LinkChanges compare_links(const Catalogue& before, const Catalogue& after, const LinkCauses& causes,
                          const Parallel& parallel) {
  const LinkGraph was(before);
  const LinkGraph is(after);
  if (was.empty() && is.empty()) return {};

  // An edge has changed at its source, or else a title that led to its target has.
  std::vector<ArticleId> targets;
  for (const TitleId title : causes.titles) {
    for (const auto target : {was.resolve(title), is.resolve(title)}) {
      if (target) targets.push_back(*target);
    }
  }
  sort_distinct(targets);
  const std::span<const ArticleId> sources = causes.sources;
  const auto far_ends = [&](const LinkGraph& graph, std::size_t i) {
    if (i < sources.size()) return graph.targets(sources[i]);
    std::vector<ArticleId> found = graph.sources(targets[i - sources.size()]);
    std::erase_if(found, [&](ArticleId source) { return std::ranges::binary_search(sources, source); });
    return found;
  };

  constexpr std::size_t kArticlesPerTask = 1024;
  LinkChanges changes;
  std::vector<std::uint64_t> relinked;
  std::mutex mutex;
  parallel(sources.size() + targets.size(), kArticlesPerTask, [&](std::size_t begin, std::size_t end) {
    LinkChanges part;
    for (std::size_t i = begin; i < end; ++i) {
      const std::vector<ArticleId> ends_before = far_ends(was, i);
      const std::vector<ArticleId> ends = far_ends(is, i);
      if (ends == ends_before) continue;
      part.gained += std::ssize(ends) - std::ssize(ends_before);
      std::ranges::set_symmetric_difference(ends_before, ends, std::back_inserter(part.relinked));
      part.relinked.push_back(i < sources.size() ? sources[i] : targets[i - sources.size()]);
    }
    const std::lock_guard lock(mutex);
    changes.gained += part.gained;
    for (const ArticleId article : part.relinked) relinked.push_back(raw(article));
  });
  sort_keys(relinked);
  relinked.erase(std::unique(relinked.begin(), relinked.end()), relinked.end());
  for (const std::uint64_t article : relinked) changes.relinked.push_back(static_cast<ArticleId>(article));
  return changes;
}

}  // namespace freshet
