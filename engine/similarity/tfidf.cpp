#include "engine/similarity/tfidf.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "operators/tfidf.hpp"

namespace freshet {

// The IDFs of one epoch's words and the lengths of its texts, each worked out when it is first needed.
class TfidfWeights {
 public:
  explicit TfidfWeights(const Reader& reader) : idfs_(reader.vocabulary.id_bound()), lengths_(reader.corpus.size()) {}

  std::size_t bytes() const { return (idfs_.size() + lengths_.size()) * sizeof(float); }

  float of(const Reader& reader, Term term) const {
    return term_weight(term.count) *
           remembered(idfs_[raw(term.word)], [&] { return reader.vocabulary.idf(term.word); });
  }

  float length(const Reader& reader, std::span<const Term> terms) const {
    double squares = 0;
    for (const Term term : terms) squares += std::pow(double{of(reader, term)}, 2);
    return static_cast<float>(std::sqrt(squares));
  }

  float length(const Reader& reader, std::uint32_t text) const {
    return remembered(lengths_[text], [&] { return length(reader, reader.corpus.terms(text)); });
  }

 private:
  template <class Compute>
  static float remembered(std::atomic<float>& slot, Compute compute) {
    if (slot.load(std::memory_order_relaxed) == 0) slot.store(compute(), std::memory_order_relaxed);
    return slot.load(std::memory_order_relaxed);
  }

  // Zeros where nothing is known yet.
  mutable std::vector<std::atomic<float>> idfs_;
  mutable std::vector<std::atomic<float>> lengths_;
};

namespace {

// This many postings take some tens of milliseconds. Beyond it the commonest terms, which weigh least, are skipped.
constexpr std::uint64_t kMostTfidfPostings = 8'000'000;
// The spare candidates, beyond the results wanted: first those whose stored lengths are fetched, then those that are
// read.
constexpr std::size_t kSpareByGuessedLength = 4096;
constexpr std::size_t kSpareByStoredLength = 128;

class TfidfSearch {
 public:
  TfidfSearch(const Reader& reader, std::span<const Term> terms, const Search& search)
      : reader_(reader),
        search_(search),
        weights_(reader.cached(&EpochCaches::tfidf_weights, 0, [&] { return TfidfWeights(reader); })),
        products_(reader.corpus.size()) {
    const float length = weights_->length(reader, terms);
    std::vector<Term> rarest_first(terms.begin(), terms.end());
    const auto articles_with = [&](Term term) { return reader.vocabulary.counts(term.word).articles; };
    std::ranges::stable_sort(rarest_first, {}, articles_with);
    std::uint64_t postings = 0;
    for (const Term term : rarest_first) {
      const float weight = weights_->of(reader, term) / length * weights_->of(reader, {term.word, 1});
      if (search.exact || postings < kMostTfidfPostings) {
        read_.push_back({raw(term.word), weight});
      } else {
        skipped_.emplace(term.word, weight);
      }
      postings += articles_with(term);
    }
  }

  std::vector<Match> run() && {
    std::vector<Match> texts = candidates();
    if (!search_.exact) {
      const VectorSpace vectors = reader_.vectors.articles(ArticleSpace::kDense);
      for (Match& text : texts) {
        const float stored_length = vectors.find(raw(reader_.corpus.article_of(text.id))).value().header.measure;
        if (text.score > 0) text.score = products_[text.id] / std::max(stored_length, products_[text.id]);
      }
      texts = best_of(texts, 2 * search_.count + kSpareByStoredLength);
    }
    reader_.for_each(texts.size(), 16, [&](std::size_t i) { texts[i].score = cosine_to(texts[i].id); });
    std::erase_if(texts, [](Match text) { return !(text.score > 0); });
    texts = best_of(texts, search_.count);
    for (Match& text : texts) text.id = raw(reader_.corpus.article_of(text.id));
    return texts;
  }

 private:
  // The likeliest texts that share a term which is read. A text's length goes about as the root of its number of words.
  std::vector<Match> candidates() {
    Top top(search_.exact ? products_.size() : search_.count + kSpareByGuessedLength, reader_.corpus.order());
    const bool takes_any = search_.among && !skipped_.empty();  // Some may share only the terms that are skipped.
    std::mutex mutex;
    reader_.for_each(reader_.corpus.leaves().size(), 1, [&](std::size_t place) {
      const Leaf& leaf = reader_.corpus.leaves()[place];
      const std::span<float> products = std::span(products_).subspan(leaf.first(), leaf.size());
      for (const auto [word, weight] : read_) {
        reader_.check_stop();
        const auto postings = leaf.postings(WordId{word});
        if (!postings) continue;
        for (PostingReader list = *postings; list.next();) products[list.row()] += weight * term_weight(list.count());
      }
      const std::span<const TextRow> rows = leaf.rows();
      const std::lock_guard lock(mutex);
      for (std::uint32_t row = 0; row < leaf.size(); ++row) {
        if (products[row] == 0 && (!takes_any || rows[row].tokens == 0)) continue;
        const Match text{leaf.first() + row, products[row] / std::sqrt(static_cast<float>(rows[row].tokens))};
        if (text.score >= top.bar() && leaf.is_live(row) && is_wanted(raw(rows[row].article))) top.offer(text);
      }
    });
    return std::move(top).take();
  }

  bool is_wanted(std::uint32_t article) const {
    return (!search_.among || std::ranges::binary_search(*search_.among, article)) && search_.accepts(article);
  }

  float cosine_to(std::uint32_t text) const {
    float product = products_[text];
    for (const Term term : skipped_.empty() ? std::vector<Term>() : reader_.corpus.terms(text)) {
      const auto shared = skipped_.find(term.word);
      if (shared != skipped_.end()) product += shared->second * term_weight(term.count);
    }
    return std::min(product / weights_->length(reader_, text), 1.0F);
  }

  std::vector<Match> best_of(std::span<const Match> texts, std::size_t count) const {
    Top top(count, reader_.corpus.order());
    for (const Match text : texts) {
      if (text.score >= top.bar()) top.offer(text);
    }
    return std::move(top).take();
  }

  const Reader& reader_;
  const Search& search_;
  std::shared_ptr<const TfidfWeights> weights_;
  // The query's words, each with its weight in the query's unit vector times its IDF.
  std::vector<Match> read_;
  boost::unordered_flat_map<WordId, float> skipped_;
  std::vector<float> products_;  // With the words that are read, by text.
};

}  // namespace

std::vector<Match> nearest_by_tfidf(const Reader& reader, std::span<const Term> terms, const Search& search) {
  Search bounded = search;
  bounded.count = std::min<std::size_t>(search.count, reader.corpus.size());
  return TfidfSearch(reader, terms, bounded).run();
}

}  // namespace freshet
