#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/query/word_model.hpp"
#include "engine/store/state.hpp"
#include "operators/esa.hpp"

namespace freshet {

/// Reads concept vectors off a store's postings, so the matrix of articles and words never exists. Serves one thread.
///
/// Weights are positive PMI, and vectors are compared after centring. A store of the preset "esa" has the paper's
/// TF-IDF weights and plain cosine.
class ConceptIndex {
 public:
  ConceptIndex(const State& state, bool with_graph);

  /// This alone may be called from many threads.
  ConceptVector of_word(WordId word) const;
  /// The weighted sum of the words' vectors. It is remembered, since a test set asks for each text many times.
  ConceptVector of_text(std::span<const Term> terms) const;

  bool with_graph() const { return with_graph_; }

  /// The number of articles that vectors are centred over; 0 if they are not.
  std::uint64_t centring() const { return as_in_paper_ ? 0 : state_.totals.articles; }

 private:
  float weight_in_text(Term term) const;
  ConceptVector sum_of_words(std::span<const Term> terms) const;
  std::span<const ArticleId> neighbours(ArticleId article) const;

  const State& state_;
  bool with_graph_;
  bool as_in_paper_;
  mutable std::mutex mutex_;  ///< Guards neighbours_.
  mutable std::unordered_map<ArticleId, std::vector<ArticleId>> neighbours_;
  mutable std::unordered_map<std::string, ConceptVector> texts_;  ///< By the bytes of their terms.
  mutable std::size_t remembered_bytes_ = 0;
};

/// kEsa or kEsaGraph. A vector has a component for each article, in order of id. Serves one thread.
std::unique_ptr<WordModel> esa_model(const State& state, bool with_graph);

/// kNesa, whose concepts correlate as the cosines of their articles' vectors. With A the matrix of those, uᵀ A Aᵀ v is
/// the product of the two short vectors Aᵀu and Aᵀv.
std::unique_ptr<WordModel> nesa_model(const State& state);

}  // namespace freshet
