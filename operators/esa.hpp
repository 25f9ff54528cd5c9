#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "operators/primitives/ids.hpp"

namespace freshet {

// Explicit Semantic Analysis (Gabrilovich and Markovitch): a word is its weights in the articles, or concepts.

struct Concept {
  ArticleId article;
  float weight;
};

/// In order of article. The others have weight 0.
using ConceptVector = std::vector<Concept>;

/// Sorts the entries, and adds up those of one article.
ConceptVector summed(std::vector<Concept> entries);

/// The mean weight over that many articles. With 0 articles it is 0, which here and below turns centring off.
double mean_weight(const ConceptVector& vector, std::uint64_t articles);

/// What gives the vector unit length once its mean is taken off, or 0 if nothing is then left.
double inverse_centred_length(const ConceptVector& vector, std::uint64_t articles);

/// The cosine once each vector's mean is taken off, which is their correlation.
float centred_cosine(const ConceptVector& a, const ConceptVector& b, std::uint64_t articles);

using LinkedArticles = std::function<std::span<const ArticleId>(ArticleId)>;

/// Solves q = (q̂ + the mean of the neighbours' q) / 2 for one word. Only the articles that have an entry are updated,
/// and their other neighbours count as zeros. An article without neighbours keeps its weight.
void retrofit_concepts(ConceptVector& vector, const LinkedArticles& neighbours);

}  // namespace freshet
