#include "operators/article_vectors.hpp"

#include <algorithm>
#include <cmath>

#include "operators/algebra/kernels.hpp"
#include "operators/tfidf.hpp"

namespace freshet {

ArticleEmbedder::ArticleEmbedder(Matrix<const Half> word_vectors, std::uint64_t articles, std::uint64_t most_with_other)
    : vectors_(word_vectors),
      articles_(articles),
      other_idf_(inverse_document_frequency(most_with_other, articles)),
      early_(2 * word_vectors.rows) {}

void ArticleEmbedder::set_word(std::uint32_t row, WordId word, std::uint64_t articles) {
  Word& entry = raw(word) < early_.size() ? early_[raw(word)] : late_[raw(word)];
  entry = {row, summand_idf(articles, articles_)};
}

ArticleEmbedder::Word ArticleEmbedder::find(WordId word) const {
  if (raw(word) < early_.size()) return early_[raw(word)];
  const auto entry = late_.find(raw(word));
  return entry == late_.end() ? Word() : entry->second;
}

float ArticleEmbedder::embed(std::span<const Term> terms, std::span<float> unit) const {
  std::vector<std::uint32_t> rows;
  std::vector<float> weights;
  rows.reserve(terms.size());
  weights.reserve(terms.size());
  double squares = 0;
  for (const Term term : terms) {
    const float weight = term_weight(term.count);
    float idf = other_idf_;
    if (const Word word = find(term.word); word.root_idf != 0) {
      rows.push_back(word.row);
      weights.push_back(weight * word.root_idf);
      idf = word.root_idf * word.root_idf;
    }
    squares += weight * idf * weight * idf;
  }
  std::ranges::fill(unit, 0.0F);
  add_rows({rows, weights}, vectors_, unit);
  normalize(unit);
  return static_cast<float>(std::sqrt(squares));
}

}  // namespace freshet
