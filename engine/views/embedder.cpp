#include "engine/views/embedder.hpp"

#include "operators/algebra/kernels.hpp"
#include "operators/tfidf.hpp"

namespace freshet {

ArticleEmbedder::ArticleEmbedder(const State& state, std::span<const std::uint32_t> words, Matrix<const Half> vectors)
    : texts_(&state.texts), vectors_(vectors) {
  words_.reserve(words.size());
  for (std::uint32_t row = 0; row < words.size(); ++row) {
    const std::uint64_t articles = state.catalogue.word(WordId{words[row]}).articles;
    words_[words[row]] = {row, summand_idf(articles, state.totals.articles)};
  }
}

OwnedMatrix<float> ArticleEmbedder::embed(std::span<const TextId> texts) const {
  OwnedMatrix<float> sums(texts.size(), vectors_.columns);
  OwnedSparseMatrix terms;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    terms.columns.clear();
    terms.weights.clear();
    for_each_term(texts_->encoded_terms(texts[i]), [&](Term term) {
      const auto word = words_.find(raw(term.word));
      if (word != words_.end()) terms.add(word->second.row, term_weight(term.count) * word->second.idf);
    });
    add_rows({terms.columns, terms.weights}, vectors_, sums.row(i));
    normalize(sums.row(i));
  }
  return sums;
}

}  // namespace freshet
