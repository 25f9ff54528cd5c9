#include "engine/search/rerank.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/reader/text_summer.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// Round values, picked on Cranfield and SQuAD, from the middle of ranges over which neither score moves much.

// The share of its weight that a term adds again for standing in the best passage, and for each of its pairs.
constexpr float kNearnessShare = 0.3F;
// In positions, which count content words: about a sentence.
constexpr std::uint32_t kPassageWidth = 16;

// These are shares of the best score so far. Neither collection has links, so theirs only settles near ties.
constexpr float kTitleShare = 1;
constexpr float kLinksShare = 0.1F;
constexpr float kQueryVectorShare = 0.4F;
constexpr float kFeedbackShare = 2;
// An article with nine tenths of the best score has a third of the best one's weight in the feedback.
constexpr float kFeedbackPower = 10;

// More links than this add nothing, so a hub's need not be counted.
constexpr std::size_t kEnoughLinks = 256;

// How near to each other a query's terms stand in some texts, by the positions in their posting lists.
class Nearness {
 public:
  explicit Nearness(const ParsedQuery& query) : query_(query) {
    for (const QueryTerm& term : query.terms) weights_.push_back(term.weight);
    lists_.reserve(kRerankDepth * query.terms.size());
  }

  // The positions are fetched from memory while more texts are added.
  void add(FoundArticle& article, std::uint32_t row, std::span<const TermCursor> terms, float norm) {
    float unplaced = 0;
    for (std::uint32_t term = 0; term < terms.size(); ++term) {
      const std::size_t before = lists_.size();
      bool occurs = false;
      for (const TermCursor::Word& word : terms[term].words) {
        if (word.postings.row() != row) continue;
        occurs = true;
        if (!word.postings.reader().has_positions()) continue;
        word.postings.reader().prefetch_positions();
        lists_.push_back({word.postings.reader(), term});
      }
      if (occurs && lists_.size() == before) unplaced += weights_[term];
    }
    texts_.push_back({&article, norm, unplaced, lists_.size()});
  }

  // Of all the texts that were added.
  void raise_scores() {
    std::size_t first = 0;
    for (const Text& text : texts_) {
      read_hits(std::span(lists_).subspan(first, text.end - first));
      first = text.end;
      const std::vector<std::uint32_t> counts = count_pairs(hits_, query_.pairs);
      float sum = text.unplaced + best_passage_score();
      for (std::size_t i = 0; i < counts.size(); ++i) {
        const auto [a, b] = query_.pairs[i];
        sum += (weights_[a] + weights_[b]) * Bm25::saturation(static_cast<float>(counts[i]), text.norm);
      }
      text.article->score += kNearnessShare * sum;
    }
  }

 private:
  struct List {
    PostingReader positions;
    std::uint32_t term;
  };
  struct Text {
    FoundArticle* article;
    float norm;
    float unplaced;   // The weight of its stop words and parts, which have no positions and are taken to be near.
    std::size_t end;  // Of its lists.
  };

  void read_hits(std::span<const List> lists) {
    keys_.clear();
    for (auto [list, term] : lists) {
      for (std::uint32_t left = list.count(); left > 0; --left) {
        keys_.push_back(std::uint64_t{list.position()} << 32 | term);
      }
    }
    sort_keys(keys_);
    hits_.resize(keys_.size());
    std::ranges::transform(keys_, hits_.begin(), [](std::uint64_t key) {
      return Hit{static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)};
    });
  }

  // Most hits are near no other term's, so they can only count alone, and are quicker to drop than to search.
  float best_passage_score() {
    float heaviest = 0;
    std::size_t kept = 0;
    bool follows_another = false;
    for (std::size_t i = 0; i < hits_.size(); ++i) {
      const Hit hit = hits_[i];
      const Hit next = hits_[std::min(i + 1, hits_.size() - 1)];
      const bool precedes_another = (next.term != hit.term ? next.place - hit.place : kPassageWidth) < kPassageWidth;
      heaviest = std::max(heaviest, weights_[hit.term]);
      hits_[kept] = hit;
      kept += std::max(std::exchange(follows_another, precedes_another), precedes_another) ? 1 : 0;
    }
    return std::max(heaviest, best_passage(std::span(hits_).first(kept), weights_, kPassageWidth).score);
  }

  const ParsedQuery& query_;
  std::vector<float> weights_;
  std::vector<Text> texts_;
  std::vector<List> lists_;
  std::vector<std::uint64_t> keys_;  // The hits, for sorting.
  std::vector<Hit> hits_;
};

bool is_in_title(const TermCursor& term, std::uint32_t row) {
  return std::ranges::count(term.titles, row, &PostingCursor::row) > 0;
}

// The share of the query that the title has, times the share of the title that the query has.
float title_overlap(const Articles& articles, ArticleId article, std::uint32_t row, std::span<const TermCursor> terms) {
  float all = 0;
  float shared = 0;
  float shared_terms = 0;
  for (const TermCursor& term : terms) {
    all += term.weight;
    if (!is_in_title(term, row)) continue;
    shared += term.weight;
    ++shared_terms;
  }
  if (shared_terms == 0) return 0;
  const auto words = static_cast<float>(tokens_of(articles.title(article)).size());
  return shared * (std::min(1.F, shared_terms / words) / all);
}

// From 0 to 1.
float popularity(const Articles& articles, ArticleId article) {
  return std::log1p(static_cast<float>(articles.links_to(article, kEnoughLinks))) / std::log1p(float{kEnoughLinks});
}

std::vector<float> query_vector(const Reader& reader, const ParsedQuery& query) {
  std::vector<float> vector(reader.settings.dimensions);
  TextSummer(reader, WordSpace::kDense).sum(query.text, vector);
  return vector;
}

std::vector<std::uint32_t> raw_ids(std::span<const FoundArticle> found) {
  std::vector<std::uint32_t> ids;
  for (const FoundArticle& each : found) ids.push_back(raw(each.article));
  return ids;
}

float best_score(std::span<const FoundArticle> found) {
  return std::ranges::max(found, {}, &FoundArticle::score).score;
}

// Rocchio's feedback: what is like the query, and then like its best results, is likely to be wanted too.
void add_likeness(const Reader& reader, const ParsedQuery& query, std::span<FoundArticle> found, float unit) {
  const VectorSpace space = reader.vectors.articles(ArticleSpace::kGraph);
  const std::size_t dimensions = reader.settings.dimensions;
  const std::vector<std::uint32_t> ids = raw_ids(found);
  std::vector<UnitVector> vectors(found.size());
  space.for_each_of(ids, [&](std::uint32_t id, const StoredVector& stored) {
    vectors[static_cast<std::size_t>(std::ranges::find(ids, id) - ids.begin())] = stored.unit;
  });
  const auto add_products = [&](std::span<const float> direction, float share) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      found[i].score += share * unit * std::max(0.F, dot(direction, vectors[i]));
    }
  };
  add_products(query_vector(reader, query), kQueryVectorShare);

  const float best = best_score(found);
  std::vector<float> feedback(dimensions);
  float total = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const float weight = std::pow(found[i].score / best, kFeedbackPower);
    add_scaled(vectors[i], weight, feedback);
    total += weight;
  }
  add_products(feedback, kFeedbackShare / total);
}

// Of a query of one word, a text that has the word itself comes before one that has only a variant. A variant in the
// title is as good: that article is about it.
void lift_exact(const Reader& reader, const ParsedQuery& query, std::span<FoundArticle> found) {
  const QueryTerm& term = query.terms.front();
  if (term.runs.empty() && std::ranges::none_of(term.words, is_variant, &QueryTerm::Word::share)) return;
  std::vector<bool> is_exact(found.size());
  visit_postings(reader, query, found, [&](std::size_t rank, std::uint32_t row, std::span<const TermCursor> terms) {
    const auto is_itself = [&](const TermCursor::Word& word) {
      return word.postings.row() == row && !is_variant(word.share);
    };
    is_exact[rank] = is_in_title(terms.front(), row) || std::ranges::any_of(terms.front().words, is_itself);
  });
  float lift = 0;
  for (std::size_t i = 0; i < found.size(); ++i) lift = is_exact[i] ? lift : std::max(lift, found[i].score);
  for (std::size_t i = 0; i < found.size(); ++i) found[i].score += is_exact[i] ? lift : 0;
}

}  // namespace

void rerank(const Reader& reader, const ParsedQuery& query, std::span<FoundArticle> found) {
  if (found.empty()) return;
  const Articles& articles = reader.articles;
  articles.prefetch(raw_ids(found));
  Nearness nearness(query);
  std::vector<float> shares(found.size());
  visit_postings(reader, query, found, [&](std::size_t rank, std::uint32_t row, std::span<const TermCursor> terms) {
    FoundArticle& each = found[rank];
    const float norm = query.bm25.length_norm(reader.corpus.leaf_of(each.text).row(row).tokens);
    each.matched = matched_share(query, row, terms);
    if (terms.size() > 1) nearness.add(each, row, terms, norm);
    // Of the articles that part of a title fits, the one that is meant is mostly a long one.
    const float fullness = norm / (norm + 1);
    shares[rank] = kTitleShare * fullness * title_overlap(articles, each.article, row, terms) +
                   kLinksShare * popularity(articles, each.article);
  });
  nearness.raise_scores();
  const float unit = best_score(found);
  for (std::size_t i = 0; i < found.size(); ++i) found[i].score += unit * shares[i];
  add_likeness(reader, query, found, unit);
  if (query.terms.size() == 1) lift_exact(reader, query, found);
}

}  // namespace freshet
