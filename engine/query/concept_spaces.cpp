#include "engine/query/concept_spaces.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>

#include "engine/workers.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/primitives/bytes.hpp"
#include "operators/tfidf.hpp"

namespace freshet {

ConceptIndex::ConceptIndex(const State& state, bool with_graph)
    : state_(state), with_graph_(with_graph && state.totals.links > 0), as_in_paper_(state.settings.preset == "esa") {}

ConceptVector ConceptIndex::of_word(WordId word) const {
  const WordEntry entry = state_.catalogue.word(word);
  const float idf = inverse_document_frequency(entry.articles, state_.totals.articles);
  const double rarity = static_cast<double>(state_.totals.tokens) / static_cast<double>(entry.count);
  ConceptVector vector;
  for (const Posting posting : state_.texts.postings(word)) {
    const auto lift = static_cast<float>(rarity * posting.count / posting.length);
    vector.push_back(
        {posting.article, as_in_paper_ ? term_weight(posting.count) * idf : std::log(std::max(lift, 1.0F))});
  }
  if (!std::ranges::is_sorted(vector, {}, &Concept::article)) std::ranges::sort(vector, {}, &Concept::article);
  if (with_graph_) retrofit_concepts(vector, [this](ArticleId article) { return neighbours(article); });
  return vector;
}

float ConceptIndex::weight_in_text(Term term) const {
  if (as_in_paper_) return static_cast<float>(term.count);
  return term_weight(term.count) *
         inverse_document_frequency(state_.catalogue.word(term.word).articles, state_.totals.articles);
}

ConceptVector ConceptIndex::of_text(std::span<const Term> terms) const {
  constexpr std::size_t kMaxRememberedBytes = 64 << 20;
  std::string key(text_of(std::as_bytes(terms)));
  if (const auto known = texts_.find(key); known != texts_.end()) return known->second;
  ConceptVector vector = sum_of_words(terms);
  remembered_bytes_ += key.size() + std::span(vector).size_bytes();
  if (remembered_bytes_ <= kMaxRememberedBytes) texts_.emplace(std::move(key), vector);
  return vector;
}

ConceptVector ConceptIndex::sum_of_words(std::span<const Term> terms) const {
  ConceptVector sum;
  std::vector<Concept> waiting;
  for (const Term& term : terms) {
    const float weight = weight_in_text(term);
    for (const Concept entry : of_word(term.word)) waiting.push_back({entry.article, weight * entry.weight});
    // Summing on the way bounds the memory by the articles, however long the text.
    if (waiting.size() < sum.size() && &term != &terms.back()) continue;
    waiting.insert(waiting.end(), sum.begin(), sum.end());
    sum = summed(std::exchange(waiting, {}));
  }
  return sum;
}

std::span<const ArticleId> ConceptIndex::neighbours(ArticleId article) const {
  std::unique_lock lock(mutex_);
  if (const auto known = neighbours_.find(article); known != neighbours_.end()) return known->second;
  lock.unlock();
  std::vector<ArticleId> linked = state_.links().neighbours(article);
  lock.lock();
  return neighbours_.try_emplace(article, std::move(linked)).first->second;
}

namespace {

/// Words that a search scores in full, beyond those that it returns.
constexpr std::size_t kShortlist = 500;
constexpr std::size_t kGraphShortlist = 40;
/// The concepts of a query whose words are candidates.
constexpr std::size_t kStrongestConcepts = 1000;

/// The live articles, in order of id.
struct Axes : NodeIndex {
  using NodeIndex::NodeIndex;

  std::size_t of(ArticleId article) const { return row_of(raw(article)).value(); }
};

struct SumOfArticles {
  std::vector<float> vector;
};

/// No word has a stored vector in these spaces, so a search scores a shortlist, or every word if it is exact.
class ConceptModel : public WordModel {
 public:
  ConceptModel(const State& state, bool with_graph) : state_(state), index_(state, with_graph) {}

  std::vector<Match> nearest(std::span<const float> query, const Search& search) const final {
    const auto accepts = [&](std::uint32_t word) {
      return state_.catalogue.word(WordId{word}).count >= state_.settings.min_count && search.accepts(word);
    };
    if (!search.exact) {
      return best_of(shortlist(query, {.count = search.count + kShortlist, .accepts = accepts}), index_, query,
                     search.count);
    }
    std::vector<Match> all;
    state_.catalogue.for_each_word([&](WordId word, const WordEntry&) {
      if (accepts(raw(word))) all.push_back({raw(word), 0});
    });
    return best_of(std::move(all), index_, query, search.count);
  }

 protected:
  std::vector<Match> best_of(std::vector<Match> words, const ConceptIndex& index, std::span<const float> query,
                             std::size_t count) const {
    constexpr std::size_t kWordsPerTask = 4;
    on_workers(words.size(), kWordsPerTask, [&](std::size_t begin, std::size_t end) {
      for (Match& word : std::span(words).subspan(begin, end - begin))
        word.score = cosine_to(query, index.of_word(WordId{word.id}));
    });
    Top top(count);
    for (const Match word : words) top.offer(word);
    return std::move(top).take();
  }

  const State& state_;
  ConceptIndex index_;

 private:
  virtual std::vector<Match> shortlist(std::span<const float> query, const Search& search) const = 0;
  virtual float cosine_to(std::span<const float> query, const ConceptVector& concepts) const = 0;
};

class EsaModel final : public ConceptModel {
 public:
  using ConceptModel::ConceptModel;

  std::vector<float> vector(std::span<const Term> terms) const override {
    const ConceptVector concepts = index_.of_text(terms);
    const Axes& all = axes();
    std::vector<float> vector(all.size(), static_cast<float>(-mean_weight(concepts, index_.centring())));
    for (const Concept entry : concepts) vector[all.of(entry.article)] += entry.weight;
    scale(vector, static_cast<float>(inverse_centred_length(concepts, index_.centring())), vector);
    return vector;
  }

  float similarity(std::span<const Term> a, std::span<const Term> b) const override {
    return centred_cosine(index_.of_text(a), index_.of_text(b), index_.centring());
  }

 private:
  const Axes& axes() const {
    return state_.memo.get<Axes>([&] {
      std::vector<std::uint32_t> articles;
      state_.catalogue.for_each_record([&](ArticleId article, const Record& record) {
        if (record.is_article()) articles.push_back(raw(article));
      });
      return Axes(std::move(articles));
    });
  }

  /// The words that are most particular to the query's strongest concepts.
  std::vector<Match> shortlist(std::span<const float> query, const Search& search) const override {
    constexpr std::size_t kArticlesPerTask = 32;
    Top strongest(kStrongestConcepts);
    for (std::uint32_t axis = 0; axis < query.size(); ++axis) {
      if (query[axis] > 0) strongest.offer({axis, query[axis]});
    }
    const std::vector<Match> concepts = std::move(strongest).take();
    const std::span<const std::uint32_t> articles = axes().ids();
    std::vector<std::vector<Term>> terms(concepts.size());
    on_workers(concepts.size(), kArticlesPerTask, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        terms[i] = state_.texts.terms(state_.catalogue.record(ArticleId{articles[concepts[i].id]}).value().text);
    });
    boost::unordered_flat_map<std::uint32_t, float> overlaps;
    for (std::size_t i = 0; i < concepts.size(); ++i) {
      for (const Term term : terms[i]) overlaps[raw(term.word)] += concepts[i].score * term_weight(term.count);
    }
    Top top(search.count);
    for (const auto& [word, overlap] : overlaps) {
      if (overlap < top.bar()) continue;
      const float score = overlap / std::sqrt(static_cast<float>(state_.catalogue.word(WordId{word}).count));
      if (score >= top.bar() && search.accepts(word)) top.offer({word, score});
    }
    if (!index_.with_graph()) return std::move(top).take();

    // Retrofitting is costly and moves a word little, so the words' plain vectors choose among these.
    const ConceptIndex plain(state_, /*with_graph=*/false);
    return best_of(std::move(top).take(), plain, query, search.count - kShortlist + kGraphShortlist);
  }

  /// A centred query sums to 0, so the word's mean adds nothing to the product.
  float cosine_to(std::span<const float> query, const ConceptVector& concepts) const override {
    const Axes& all = axes();
    double product = 0;
    for (const Concept entry : concepts) product += query[all.of(entry.article)] * entry.weight;
    return static_cast<float>(product * inverse_centred_length(concepts, index_.centring()));
  }
};

class NesaModel final : public ConceptModel {
 public:
  explicit NesaModel(const State& state) : ConceptModel(state, /*with_graph=*/false) {}

  std::vector<float> vector(std::span<const Term> terms) const override { return project(index_.of_text(terms)); }

 private:
  VectorSpace articles() const { return state_.views.articles(ArticleSpace::kDense); }

  const std::vector<float>& sum_of_articles() const {
    const auto add_up = [&] {
      std::vector<float> sum(state_.views.width());
      articles().for_each([&](std::uint32_t, const StoredVector& article) { add_scaled(article.unit, 1, sum); });
      return SumOfArticles{sum};
    };
    return state_.memo.get<SumOfArticles>(add_up).vector;
  }

  std::vector<float> project(const ConceptVector& concepts) const {
    std::vector<float> sum(state_.views.width());
    std::vector<std::uint32_t> ids;
    for (const Concept entry : concepts) ids.push_back(raw(entry.article));
    auto entry = concepts.begin();
    articles().for_each_of(ids, [&](std::uint32_t id, const StoredVector& article) {
      while (raw(entry->article) != id) ++entry;
      add_scaled(article.unit, entry->weight, sum);
    });
    if (const double mean = mean_weight(concepts, index_.centring()); mean != 0) {
      add_scaled(sum_of_articles(), static_cast<float>(-mean), sum);
    }
    sum.resize(state_.settings.dimensions);
    normalize(sum);
    return sum;
  }

  /// Articles' vectors are sums of words', so the query is a direction among those too.
  std::vector<Match> shortlist(std::span<const float> query, const Search& search) const override {
    return freshet::nearest(state_.views.words(WordSpace::kDense), query, search);
  }

  float cosine_to(std::span<const float> query, const ConceptVector& concepts) const override {
    return dot(query, project(concepts));
  }
};

}  // namespace

std::unique_ptr<WordModel> esa_model(const State& state, bool with_graph) {
  return std::make_unique<EsaModel>(state, with_graph);
}

std::unique_ptr<WordModel> nesa_model(const State& state) { return std::make_unique<NesaModel>(state); }

}  // namespace freshet
