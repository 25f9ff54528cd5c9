#include "engine/query/nearest.hpp"

#include <algorithm>
#include <cmath>

#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// With fewer vectors a scan is as quick, and with fewer components a sketch says too little.
constexpr std::size_t kLeastSketchedVectors = 4096;
constexpr std::size_t kLeastSketchedWidth = 128;

// Differing bits are about binomial, so a true neighbour lies within a few deviations of the nearest sketches.
std::uint16_t with_margin(std::uint16_t distance) {
  constexpr double kDeviations = 3;  // Finds 99% of the ten nearest; 2 finds 96%.
  return static_cast<std::uint16_t>(distance + kDeviations * std::sqrt(distance + 1.0));
}

// How far each sketch of a space is from the query's. One that a newer layer has replaced only costs a wasted look.
class SketchScan {
 public:
  SketchScan(const VectorSpace& space, std::span<const float> query) : sketches_(space.sketches()) {
    const std::vector<ProbeWord> probe = make_probe(query, space.centre());
    for (std::size_t level = 0; level < sketches_.depth(); ++level) {
      const Table& table = sketches_.level(level);
      sketch_distances(probe, array_of<std::uint64_t>(table.values()), distances_.emplace_back(table.size()));
    }
  }

  /// The least distance within which there are that many current sketches that the search accepts.
  std::uint16_t reach(const Search& search) const {
    std::vector<std::uint16_t> nearest;  // A heap, with the farthest on top.
    std::uint16_t most = kFarthest;
    for_each_within(most, [&](std::size_t level, std::uint32_t id, std::uint16_t distance) {
      if (sketches_.hidden(level, id) || !search.accepts(id)) return;
      nearest.push_back(distance);
      std::ranges::push_heap(nearest);
      if (nearest.size() > search.count) {
        std::ranges::pop_heap(nearest);
        nearest.pop_back();
      }
      if (nearest.size() == search.count) most = std::max<std::uint16_t>(nearest.front(), 1) - 1;
    });
    return most;
  }

  std::vector<std::uint32_t> ids_within(std::uint16_t most) const {
    std::vector<std::uint32_t> ids;
    for_each_within(most, [&](std::size_t, std::uint32_t id, std::uint16_t) { ids.push_back(id); });
    if (sketches_.depth() > 1) sort_distinct(ids);
    return ids;
  }

 private:
  static constexpr std::uint16_t kFarthest = 1 << 15;

  // `visit` may lower `most`.
  template <class Visit>
  void for_each_within(const std::uint16_t& most, Visit visit) const {
    for (std::size_t level = 0; level < distances_.size(); ++level) {
      const std::span<const std::uint16_t> distances = distances_[level];
      for (std::size_t i = 0; (i = next_within(distances, i, most)) < distances.size(); ++i) {
        visit(level, static_cast<std::uint32_t>(sketches_.level(level).key(i)), distances[i]);
      }
    }
  }

  TableStack sketches_;
  std::vector<std::vector<std::uint16_t>> distances_;  // By level and rank.
};

}  // namespace

std::vector<Match> nearest(const VectorSpace& space, std::span<const float> query, const Search& search) {
  if (search.count == 0) return {};
  std::vector<float> fitted(space.centre().size());
  std::copy_n(query.begin(), std::min(query.size(), fitted.size()), fitted.begin());
  Top top(search.count);
  const auto offer = [&](std::uint32_t id, const StoredVector& vector) {
    const float score = std::clamp(dot(fitted, vector.unit), -1.0F, 1.0F);
    if (score >= top.bar() && search.accepts(id)) top.offer({id, score});
  };

  if (search.exact || fitted.size() < kLeastSketchedWidth || space.sketches().size_bound() < kLeastSketchedVectors) {
    space.for_each(offer);
  } else {
    const SketchScan scan(space, fitted);
    const std::uint16_t reach = scan.reach(search);
    space.for_each_of(scan.ids_within(search.rough ? reach + 1 : with_margin(reach)), offer);
  }
  return std::move(top).take();
}

}  // namespace freshet
