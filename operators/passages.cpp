#include "operators/passages.hpp"

#include <algorithm>

namespace freshet {

TermFinder::TermFinder(std::vector<Entry> terms) : terms_(std::move(terms)) {
  std::ranges::sort(terms_);
  for (const Entry& entry : terms_) maybe_[raw(entry.first) % maybe_.size()] = true;
}

std::span<const TermFinder::Entry> TermFinder::look_up(WordId word) const {
  return std::ranges::equal_range(terms_, word, {}, &Entry::first);
}

Passage best_passage(std::span<const Hit> hits, std::span<const float> weights, std::uint32_t width) {
  std::vector<std::uint32_t> counts(weights.size());
  Passage best;
  double score = 0;  // Wide enough that taking a weight out again leaves no trace in a float.
  std::size_t first = 0;
  for (const Hit hit : hits) {
    if (counts[hit.term]++ == 0) score += weights[hit.term];
    // The first hit goes when it is out of reach, or when a later one repeats it.
    for (; hit.place - hits[first].place >= width || counts[hits[first].term] > 1; ++first) {
      if (--counts[hits[first].term] == 0) score -= weights[hits[first].term];
    }
    if (static_cast<float>(score) > best.score) best = {hits[first].place, hit.place + 1, static_cast<float>(score)};
  }
  return best;
}

std::vector<std::uint32_t> count_pairs(std::span<const Hit> hits, std::span<const TermPair> pairs) {
  constexpr std::uint32_t kReach = 2;
  std::vector<std::uint32_t> counts(pairs.size());
  for (std::size_t i = 1; i < hits.size(); ++i) {
    if (hits[i].place - hits[i - 1].place > kReach) continue;
    const TermPair pair{hits[i - 1].term, hits[i].term};
    const auto found = std::ranges::lower_bound(pairs, pair);
    if (found != pairs.end() && *found == pair) ++counts[static_cast<std::size_t>(found - pairs.begin())];
  }
  return counts;
}

}  // namespace freshet
