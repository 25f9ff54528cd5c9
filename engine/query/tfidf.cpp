#include "engine/query/tfidf.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "engine/workers.hpp"
#include "operators/tfidf.hpp"

namespace freshet {
namespace {

// The length that an article's vector was stored with may be this much too great, since IDFs drift.
constexpr float kIdfDrift = 1.1F;
// This many articles are scored beyond those that the stored lengths allow, for a drift that is greater still.
constexpr std::size_t kSpareCandidates = 256;

// Weights and lengths under one epoch's IDFs, each worked out when it is first needed. Safe to use from any thread.
class TfidfWeights {
 public:
  explicit TfidfWeights(const State& state)
      : state_(state),
        vectors_(state.views.articles(ArticleSpace::kDense)),
        idfs_(state.catalogue.words().size()),
        lengths_(state.catalogue.keys().size()),
        least_lengths_(lengths_.size()) {}

  float of(Term term) const {
    return term_weight(term.count) * remembered(idfs_[raw(term.word)], [&] {
             return inverse_document_frequency(state_.catalogue.word(term.word).articles, state_.totals.articles);
           });
  }

  float length(std::span<const Term> terms) const {
    double squares = 0;
    for (const Term term : terms) squares += std::pow(double{of(term)}, 2);
    return static_cast<float>(std::sqrt(squares));
  }

  float length(ArticleId article) const {
    return remembered(lengths_[raw(article)],
                      [&] { return length(state_.texts.terms(state_.catalogue.record(article).value().text)); });
  }

  // Without reading the article.
  float least_length(std::uint32_t article) const {
    return remembered(least_lengths_[article],
                      [&] { return vectors_.find(article).value().header.measure / kIdfDrift; });
  }

 private:
  template <class Compute>
  static float remembered(std::atomic<float>& slot, Compute compute) {
    if (slot.load(std::memory_order_relaxed) == 0) slot.store(compute(), std::memory_order_relaxed);
    return slot.load(std::memory_order_relaxed);
  }

  const State& state_;
  VectorSpace vectors_;
  // Zeros where nothing is known yet.
  mutable std::vector<std::atomic<float>> idfs_;
  mutable std::vector<std::atomic<float>> lengths_;
  mutable std::vector<std::atomic<float>> least_lengths_;
};

// Over the terms that an article shares with the query.
struct Overlap {
  float product = 0;
  float squares = 0;  // Of the article's weights.
};

struct QueryTerm {
  WordId word;
  float weight;  // In the query's unit vector.
  float idf;
};

// By row, dead ones too.
std::vector<Overlap> overlaps_in(const Segment& segment, std::span<const QueryTerm> query) {
  std::vector<Overlap> overlaps(segment.size());
  for (const QueryTerm term : query) {
    for (auto posting = segment.postings(term.word); posting && posting->next();) {
      const float weight = term_weight(posting->count()) * term.idf;
      overlaps[posting->row()].product += term.weight * weight;
      overlaps[posting->row()].squares += weight * weight;
    }
  }
  return overlaps;
}

// By article. Each is live in just one segment, so the segments are read side by side.
std::vector<Overlap> overlaps_with(const State& state, std::span<const Term> terms, const TfidfWeights& weights) {
  const float length = weights.length(terms);
  std::vector<QueryTerm> query;
  for (const Term term : terms) query.push_back({term.word, weights.of(term) / length, weights.of({term.word, 1})});
  std::vector<Overlap> overlaps(state.catalogue.keys().size());
  on_workers(state.texts.segments().size(), 1, [&](std::size_t place, std::size_t) {
    const LiveSegment& live = state.texts.segments()[place];
    const std::vector<Overlap> by_row = overlaps_in(*live.segment, query);
    for (std::uint32_t row = 0; row < by_row.size(); ++row) {
      if (by_row[row].product != 0 && !live.is_dead(row)) overlaps[raw(live.segment->row(row).article)] = by_row[row];
    }
  });
  return overlaps;
}

// The articles that share a term, each with the most that it can score.
std::vector<Match> tfidf_bounds(std::span<const Overlap> overlaps, const TfidfWeights& weights, const Search& search) {
  constexpr float kRounding = 0.999F;
  std::vector<Match> bounds;
  const auto add = [&](std::uint32_t article) {
    const auto [product, squares] = overlaps[article];
    if (product == 0) return;
    const float length = std::max(kRounding * std::sqrt(squares), search.exact ? 0 : weights.least_length(article));
    bounds.push_back({article, product / length});
  };
  if (search.among) {
    std::ranges::for_each(*search.among, add);
  } else {
    for (std::uint32_t article = 0; article < overlaps.size(); ++article) add(article);
  }
  return bounds;
}

}  // namespace

std::vector<Match> nearest_by_tfidf(const State& state, std::span<const Term> terms, const Search& search) {
  const auto& weights = state.memo.get<TfidfWeights>([&] { return TfidfWeights(state); });
  const std::vector<Overlap> overlaps = overlaps_with(state, terms, weights);
  std::vector<Match> bounds = tfidf_bounds(overlaps, weights, search);
  std::ranges::make_heap(bounds, {}, &Match::score);
  Top top(search.count);
  for (std::size_t spare = kSpareCandidates; !bounds.empty() && spare > 0; bounds.pop_back()) {
    std::ranges::pop_heap(bounds, {}, &Match::score);
    const auto [article, bound] = bounds.back();
    if (bound < top.bar()) --spare;
    const float score = std::min(overlaps[article].product / weights.length(ArticleId{article}), 1.0F);
    if (score >= top.bar() && search.accepts(article)) top.offer({article, score});
  }
  return std::move(top).take();
}

}  // namespace freshet
