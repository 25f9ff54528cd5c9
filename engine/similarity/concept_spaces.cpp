// The spaces of words over concepts: esa, esa-graph and nesa.

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>

#include "engine/similarity/concept_index.hpp"
#include "engine/similarity/word_model.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/tfidf.hpp"

namespace freshet {
namespace {

// Words that a search scores in full, beyond those that it returns.
constexpr std::size_t kShortlist = 500;
constexpr std::size_t kGraphShortlist = 20;
// A shortlist ends early once its words have this many postings, which take a tenth of a second.
constexpr std::uint64_t kMostPostings = 12'000'000;

// No word has a stored vector in these spaces, so a search scores a shortlist, or every word if it is exact.
class ConceptModel : public WordModel {
 public:
  ConceptModel(const Reader& reader, bool with_graph, bool exact)
      : reader_(reader), index_(reader, with_graph, exact) {}

  std::vector<Match> nearest(std::span<const float> query, std::span<const Term> /*terms*/,
                             const Search& search) const final {
    const auto accepts = [&](std::uint32_t id) {
      return reader_.vocabulary.has_vector(WordId{id}) && search.accepts(id);
    };
    if (!search.exact) {
      return best_of(shortlist(query, {.count = search.count, .accepts = accepts}), index_, query, search.count);
    }
    std::vector<Match> all;
    for (const std::uint32_t word : reader_.vocabulary.with_vectors()) {
      if (accepts(word)) all.push_back({word, 0});
    }
    return best_of(std::move(all), index_, query, search.count);
  }

 protected:
  // The first of the words, as many as have that many postings, but at least twice as many as are wanted.
  std::vector<Match> affordable(std::vector<Match> words, std::uint64_t postings, const Search& search) const {
    std::size_t kept = 0;
    for (std::uint64_t read = 0; kept < words.size() && (read < postings || kept < 2 * search.count);) {
      read += reader_.vocabulary.counts(WordId{words[kept++].id}).articles;
    }
    words.resize(kept);
    return words;
  }

  std::vector<Match> best_of(std::vector<Match> words, const ConceptIndex& index, std::span<const float> query,
                             std::size_t count) const {
    reader_.for_each(words.size(), words.size() / 256 + 1,
                     [&](std::size_t i) { words[i].score = cosine_to(query, index.of_word(WordId{words[i].id})); });
    Top top(count, reader_.vocabulary.order());
    for (const Match word : words) top.offer(word);
    return std::move(top).take();
  }

  const Reader& reader_;
  ConceptIndex index_;

 private:
  virtual std::vector<Match> shortlist(std::span<const float> query, const Search& search) const = 0;
  virtual float cosine_to(std::span<const float> query, const ConceptVector& concepts) const = 0;
};

// Its vectors have a component for each text's number, which is zero unless the text is live.
class EsaModel final : public ConceptModel {
 public:
  using ConceptModel::ConceptModel;

  std::vector<float> vector(std::span<const Term> terms) const override {
    const ConceptVector concepts = index_.of_text(terms);
    const auto mean = static_cast<float>(mean_weight(concepts, index_.centring()));
    std::vector<float> vector(reader_.corpus.size());
    for_each_live_text([&](const Leaf& leaf, std::uint32_t row) { vector[leaf.first() + row] = -mean; });
    for (const Concept entry : concepts) vector[entry.text] += entry.weight;
    scale(vector, static_cast<float>(inverse_centred_length(concepts, index_.centring())), vector);
    return vector;
  }

  std::vector<float> published(std::vector<float> vector) const override {
    std::vector<std::optional<float>> by_article(reader_.articles.id_bound());
    for_each_live_text([&](const Leaf& leaf, std::uint32_t row) {
      by_article[raw(leaf.row(row).article)] = vector[leaf.first() + row];
    });
    vector.clear();
    for (const std::optional<float> component : by_article) {
      if (component) vector.push_back(*component);
    }
    return vector;
  }

  EncodedText encode(std::span<const Term> terms) const override {
    return {.concepts = index_.of_text(terms), .centring = index_.centring()};
  }

 private:
  template <class Visit>
  void for_each_live_text(Visit visit) const {
    for (const Leaf& leaf : reader_.corpus.leaves()) {
      for (std::uint32_t row = 0; row < leaf.size(); ++row) {
        if (leaf.is_live(row)) visit(leaf, row);
      }
    }
  }

  // The words that are most particular to the query's strongest concepts.
  std::vector<Match> shortlist(std::span<const float> query, const Search& search) const override {
    constexpr std::size_t kStrongestConcepts = 1000;
    constexpr std::size_t kTextsPerTask = 32;
    Top strongest(kStrongestConcepts, reader_.corpus.order());
    for (std::uint32_t text = 0; text < query.size(); ++text) {
      if (query[text] > 0 && query[text] >= strongest.bar()) strongest.offer({text, query[text]});
    }
    const std::vector<Match> concepts = std::move(strongest).take();
    std::vector<std::vector<Term>> terms(concepts.size());
    reader_.for_each(concepts.size(), kTextsPerTask,
                     [&](std::size_t i) { terms[i] = reader_.corpus.terms(concepts[i].id); });
    boost::unordered_flat_map<std::uint32_t, float> overlaps;
    for (std::size_t i = 0; i < concepts.size(); ++i) {
      for (const Term term : terms[i]) overlaps[raw(term.word)] += concepts[i].score * term_weight(term.count);
    }
    Top top(search.count + kShortlist, reader_.vocabulary.order());
    for (const auto& [word, overlap] : overlaps) {
      if (overlap < top.bar()) continue;
      const float score = overlap / std::sqrt(static_cast<float>(reader_.vocabulary.count(WordId{word})));
      if (score >= top.bar() && search.accepts(word)) top.offer({word, score});
    }
    std::vector<Match> words = affordable(std::move(top).take(), kMostPostings, search);
    if (!index_.with_graph()) return words;

    // Retrofitting is costly and moves a word little, so the words' plain vectors choose among these.
    const ConceptIndex plain(reader_, /*with_graph=*/false, /*exact=*/false);
    return best_of(std::move(words), plain, query, search.count + kGraphShortlist);
  }

  // A centred query sums to 0, so the word's mean adds nothing to the product.
  float cosine_to(std::span<const float> query, const ConceptVector& concepts) const override {
    double product = 0;
    for (const Concept entry : concepts) product += query[entry.text] * entry.weight;
    return static_cast<float>(product * inverse_centred_length(concepts, index_.centring()));
  }
};

// Its concepts correlate as the cosines of their articles' vectors. With A the matrix of those, uᵀ A Aᵀ v is the
// product of the two short vectors Aᵀu and Aᵀv.
class NesaModel final : public ConceptModel {
 public:
  NesaModel(const Reader& reader, bool exact) : ConceptModel(reader, /*with_graph=*/false, exact), exact_(exact) {}

  std::vector<float> vector(std::span<const Term> terms) const override { return project(index_.of_text(terms)); }

 private:
  // More articles than this are sampled, since each one's vector has to be fetched.
  static constexpr std::uint64_t kEnoughConcepts = 8192;

  // Centring the weights is the same as centring the articles' vectors.
  std::vector<float> project(const ConceptVector& concepts) const {
    // A concept's chance to be sampled goes as its weight, in the 256 steps of the keys.
    constexpr float kKeys = 256;
    const bool samples = !exact_ && concepts.size() > kEnoughConcepts;
    const auto keys_per_weight = static_cast<float>(kKeys * kEnoughConcepts / mean_weight(concepts, 1));
    std::vector<std::uint32_t> ids;
    std::vector<float> weights;
    auto entry = concepts.begin();
    for (const Leaf& leaf : reader_.corpus.leaves()) {
      const auto is_in_leaf = [&] { return entry != concepts.end() && entry->text < leaf.first() + leaf.size(); };
      for (const auto norms = is_in_leaf() ? leaf.norms() : nullptr; is_in_leaf(); ++entry) {
        if (entry->weight == 0) continue;
        const float keys = samples ? std::min(std::ceil(entry->weight * keys_per_weight), kKeys) : kKeys;
        if (static_cast<float>(norms->keys[entry->text - leaf.first()]) >= keys) continue;
        ids.push_back(raw(entry->article));
        weights.push_back(entry->weight * kKeys / keys);
      }
    }
    const VectorSpace articles = reader_.vectors.articles(ArticleSpace::kDense);
    std::vector<float> sum(reader_.vectors.width());
    std::size_t next = 0;
    float total = 0;
    articles.for_each_of(ids, [&](std::uint32_t id, const StoredVector& article) {
      while (ids[next] != id) ++next;
      add_scaled(article.unit, weights[next], sum);
      total += weights[next];
    });
    if (index_.centring() != 0) add_scaled(articles.centre(), -total, sum);
    sum.resize(reader_.settings.dimensions);
    normalize(sum);
    return sum;
  }

  // Articles' vectors are sums of words', so the query is a direction among those too.
  std::vector<Match> shortlist(std::span<const float> query, const Search& search) const override {
    constexpr std::uint64_t kPostingsPerVector = 40;  // Reading as many takes as long as fetching one.
    const Search wide{.count = search.count + kShortlist, .accepts = search.accepts};
    return affordable(reader_.vectors.nearest(WordSpace::kDense, query, wide), kMostPostings / kPostingsPerVector,
                      search);
  }

  float cosine_to(std::span<const float> query, const ConceptVector& concepts) const override {
    return dot(query, project(concepts));
  }

  bool exact_;
};

}  // namespace

std::unique_ptr<WordModel> concept_model(const Reader& reader, WordSpace space, bool exact) {
  if (space == WordSpace::kNesa) return std::make_unique<NesaModel>(reader, exact);
  return std::make_unique<EsaModel>(reader, space == WordSpace::kEsaGraph, exact);
}

}  // namespace freshet
