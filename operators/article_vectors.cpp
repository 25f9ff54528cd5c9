#include "operators/article_vectors.hpp"

#include <algorithm>

#include "operators/algebra/kernels.hpp"
#include "operators/tfidf.hpp"

namespace freshet {

ArticleEmbedder::ArticleEmbedder(Matrix<const Half> word_vectors, std::uint64_t articles)
    : vectors_(word_vectors), articles_(articles), words_(word_vectors.rows) {}

void ArticleEmbedder::set_word(std::uint32_t row, WordId word, std::uint64_t articles) {
  words_[raw(word)] = {row, summand_idf(articles, articles_)};
}

void ArticleEmbedder::embed(std::span<const Term> terms, std::span<float> unit) const {
  std::vector<std::uint32_t> rows;
  std::vector<float> weights;
  rows.reserve(terms.size());
  weights.reserve(terms.size());
  for (const Term term : terms) {
    const auto word = words_.find(raw(term.word));
    if (word == words_.end()) continue;
    rows.push_back(word->second.row);
    weights.push_back(term_weight(term.count) * word->second.idf);
  }
  std::ranges::fill(unit, 0.0F);
  add_rows({rows, weights}, vectors_, unit);
  normalize(unit);
}

}  // namespace freshet
