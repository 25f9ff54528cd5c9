#include "engine/query/tfidf.hpp"

#include <cmath>

#include "operators/tfidf.hpp"

namespace freshet {
namespace {

struct TfidfTables {
  explicit TfidfTables(const State& state)
      : idf(state.catalogue.words().size()), lengths(state.catalogue.keys().size()) {
    state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
      idf[raw(word)] = inverse_document_frequency(entry.articles, state.totals.articles);
    });
    state.catalogue.for_each_record([&](ArticleId article, const Record& record) {
      if (record.is_article()) lengths[raw(article)] = length_of(state.texts.terms(record.text));
    });
  }

  float weight(Term term) const { return term_weight(term.count) * idf[raw(term.word)]; }

  float length_of(std::span<const Term> terms) const {
    double squares = 0;
    for (const Term term : terms) squares += weight(term) * weight(term);
    return static_cast<float>(std::sqrt(squares));
  }

  std::vector<float> idf;      // By word.
  std::vector<float> lengths;  // By article.
};

}  // namespace

std::vector<Match> nearest_by_tfidf(const State& state, std::span<const Term> terms, const Search& search) {
  const auto& tables = state.memo.get<TfidfTables>([&] { return TfidfTables(state); });
  const float length = tables.length_of(terms);
  std::vector<float> products(tables.lengths.size());
  for (const Term term : terms) {
    const float weight = tables.weight(term) / length;
    for (const Posting& posting : state.texts.postings(term.word)) {
      products[raw(posting.article)] += weight * tables.weight({term.word, posting.count});
    }
  }
  Top top(search.count);
  for (std::uint32_t article = 0; article < products.size(); ++article) {
    if (products[article] == 0) continue;
    const float score = std::min(products[article] / tables.lengths[article], 1.0F);
    if (score >= top.bar() && search.accepts(article)) top.offer({article, score});
  }
  return std::move(top).take();
}

}  // namespace freshet
