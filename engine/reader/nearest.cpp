// The search for the nearest vectors, through their sketches.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "engine/reader/articles.hpp"
#include "engine/reader/vectors.hpp"
#include "engine/reader/vocabulary.hpp"
#include "engine/store/state.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/sketch.hpp"

namespace freshet {
namespace {

// With fewer vectors a scan is as quick, and with fewer components a sketch says too little.
constexpr std::size_t kLeastSketchedVectors = 4096;
constexpr std::size_t kLeastSketchedWidth = 128;

// Differing bits are about binomial, so a distance has about its root for a deviation.
std::uint16_t with_margin(std::uint16_t distance, double deviations) {
  return static_cast<std::uint16_t>(distance + deviations * std::sqrt(distance + 1.0));
}

// A search starts this many deviations beyond the nearest sketches.
constexpr double kFirstDeviations = 2;

// A search ends this many deviations beyond the sketches of its results. The more vectors there are, the more lie just
// past any edge: a recall of 0.99 takes one deviation among 60,000 and one and a half among 250,000.
double last_deviations(std::size_t vectors) {
  return std::max(std::log2(static_cast<double>(vectors) / kLeastSketchedVectors) / 4, 1.0);
}

struct Sketched {
  std::uint32_t id;
  std::uint16_t distance;
};

// How far each sketch of a space is from the query's.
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
  std::uint16_t reach(const Search& search, std::size_t count) const {
    std::vector<std::uint16_t> nearest;  // A heap, with the farthest on top.
    std::uint16_t most = kFarthest;
    for_each_within(most, [&](std::size_t level, std::size_t rank, std::uint16_t distance) {
      const std::uint32_t id = id_at(level, rank);
      if (sketches_.hidden(level, id) || !search.accepts(id)) return;
      nearest.push_back(distance);
      std::ranges::push_heap(nearest);
      if (nearest.size() > count) {
        std::ranges::pop_heap(nearest);
        nearest.pop_back();
      }
      if (nearest.size() == count) most = std::max<std::uint16_t>(nearest.front(), 1) - 1;
    });
    return most;
  }

  /// The sketches at distances from `least` to `most`, in order of id. It lowers `most` if they are too many to score.
  std::vector<Sketched> between(std::uint16_t least, std::uint16_t& most, std::uint16_t reach) const {
    // A query that is near to nothing, as a vector of noise is, would have nearly every vector scored. The limit grows
    // with those within reach, which are more where many results are wanted or few vectors are accepted.
    constexpr std::size_t kMostScored = 24'576;
    constexpr std::size_t kMostScoredPerReached = 256;
    std::vector<std::size_t> within(most + 1);
    for_each_within(most, [&](std::size_t, std::size_t, std::uint16_t distance) { ++within[distance]; });
    std::partial_sum(within.begin(), within.end(), within.begin());
    const std::size_t limit = std::max(kMostScored, kMostScoredPerReached * within[reach]);
    most = static_cast<std::uint16_t>(std::upper_bound(within.begin(), within.end() - 1, limit) - within.begin());
    std::vector<Sketched> found;
    for_each_within(most, [&](std::size_t level, std::size_t rank, std::uint16_t distance) {
      if (distance < least) return;
      if (const std::uint32_t id = id_at(level, rank); !sketches_.hidden(level, id)) found.push_back({id, distance});
    });
    if (sketches_.depth() > 1) std::ranges::sort(found, {}, &Sketched::id);
    return found;
  }

 private:
  static constexpr std::uint16_t kFarthest = 1 << 15;

  std::uint32_t id_at(std::size_t level, std::size_t rank) const {
    return static_cast<std::uint32_t>(sketches_.level(level).key(rank));
  }

  // `visit` may lower `most`.
  template <class Visit>
  void for_each_within(const std::uint16_t& most, Visit visit) const {
    for (std::size_t level = 0; level < distances_.size(); ++level) {
      const std::span<const std::uint16_t> distances = distances_[level];
      for (std::size_t i = 0; (i = next_within(distances, i, most)) < distances.size(); ++i) {
        visit(level, i, distances[i]);
      }
    }
  }

  TableStack sketches_;
  std::vector<std::vector<std::uint16_t>> distances_;  // By level and rank.
};

// Scores vectors, and keeps the best.
class Scorer {
 public:
  Scorer(std::span<const float> query, const Search& search, TieOrder order, const std::stop_token& stop)
      : query_(query), search_(search), stop_(stop), top_(search.count, std::move(order)) {}

  // Scores a vector, and says whether it is among the best so far.
  bool operator()(std::uint32_t id, const StoredVector& vector) {
    throw_if_stopped(stop_);
    const float score = std::clamp(dot(query_, vector.unit), -1.0F, 1.0F);
    if (score < std::max(top_.bar(), search_.least) || !search_.accepts(id)) return false;
    top_.offer({id, score});
    return true;
  }

  std::vector<Match> best() const { return Top(top_).take(); }

 private:
  std::span<const float> query_;
  const Search& search_;
  const std::stop_token& stop_;
  Top top_;
};

// Scores wider and wider bands of distance, until the results lie well within them. So it goes as far as the sketches
// mislead, which differs a hundredfold from one corpus or query to another.
void score_by_sketches(const VectorSpace& space, std::span<const float> query, const Search& search, Scorer& score) {
  constexpr std::size_t kResultsPerOutlier = 32;  // So many results may have one that lies further out.
  const SketchScan scan(space, query);
  // With a least score, few of the count may be found. The bands widen for as long as more are.
  constexpr std::size_t kFirstIfFew = 48;
  const std::uint16_t reach = scan.reach(search, search.least > -1 ? kFirstIfFew : search.count);
  const double deviations = last_deviations(space.sketches().size_bound());
  std::unordered_map<std::uint32_t, std::uint16_t> distances;  // Of each that has been among the best.
  std::uint16_t least = 0;
  for (std::uint16_t most = search.rough ? reach + 1 : with_margin(reach, kFirstDeviations); most >= least;) {
    const std::uint16_t wanted = most;
    const std::vector<Sketched> band = scan.between(least, most, reach);
    least = most + 1;
    std::vector<std::uint32_t> ids(band.size());
    std::ranges::transform(band, ids.begin(), &Sketched::id);
    space.for_each_of(ids, [&](std::uint32_t id, const StoredVector& vector) {
      if (score(id, vector)) distances[id] = std::ranges::lower_bound(band, id, {}, &Sketched::id)->distance;
    });
    if (search.rough || distances.empty() || most < wanted) return;
    std::vector<std::uint16_t> of_best;
    for (const Match match : score.best()) of_best.push_back(distances[match.id]);
    std::ranges::sort(of_best, std::greater());
    most = with_margin(of_best[of_best.size() / kResultsPerOutlier], deviations);
  }
}

}  // namespace

std::vector<Match> Vectors::nearest(WordSpace space, std::span<const float> query, const Search& search) const {
  return search_in(words(space), query, search, Vocabulary(state_).order());
}

std::vector<Match> Vectors::nearest(ArticleSpace space, std::span<const float> query, const Search& search) const {
  return search_in(articles(space), query, search, Articles(state_).order());
}

std::vector<Match> Vectors::nearest_phrases(WordSpace space, std::span<const float> query, const Search& search) const {
  return search_in(phrases(space), query, search, std::less());
}

std::vector<Match> Vectors::search_in(const VectorSpace& space, std::span<const float> query, const Search& search,
                                      TieOrder order) const {
  if (search.count == 0) return {};
  std::vector<float> fitted(space.centre().size());
  std::copy_n(query.begin(), std::min(query.size(), fitted.size()), fitted.begin());
  Scorer score(fitted, search, std::move(order), stop_);
  if (search.among) {
    space.for_each_of(*search.among, std::ref(score));
  } else if (search.exact || fitted.size() < kLeastSketchedWidth ||
             space.sketches().size_bound() < kLeastSketchedVectors) {
    space.for_each(std::ref(score));
  } else {
    score_by_sketches(space, fitted, search, score);
  }
  return score.best();
}

}  // namespace freshet
