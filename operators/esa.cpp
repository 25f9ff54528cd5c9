#include "operators/esa.hpp"

#include <algorithm>
#include <cmath>

#include "operators/retrofit.hpp"

namespace freshet {
namespace {

/// The share of an article's weight that comes from its neighbours, as with the α and β of Faruqui et al.
constexpr float kPull = 0.5F;
/// Each at least halves the error, and as a rule does far better.
constexpr int kSweeps = 14;
/// Of a vector's squared length: what is left after centring is rounding if it is less.
constexpr double kNegligibleShare = 1e-10;

ArticleId article_of(ArticleId article) { return article; }
ArticleId article_of(Concept entry) { return entry.article; }

/// Calls `visit(i, j)` for each article that is at a[i] and at b[j].
template <class Entries, class Visit>
void for_each_shared(const Entries& a, const ConceptVector& b, Visit visit) {
  auto other = b.begin();
  for (std::size_t i = 0; i < a.size(); ++i) {
    other = std::ranges::lower_bound(other, b.end(), article_of(a[i]), {}, &Concept::article);
    if (other == b.end()) return;
    if (other->article == article_of(a[i])) visit(i, static_cast<std::uint32_t>(other - b.begin()));
  }
}

double centred_dot(const ConceptVector& a, const ConceptVector& b, std::uint64_t articles) {
  double sum = 0;
  for_each_shared(a, b, [&](std::size_t i, std::size_t j) { sum += double{a[i].weight} * b[j].weight; });
  return sum - static_cast<double>(articles) * mean_weight(a, articles) * mean_weight(b, articles);
}

}  // namespace

ConceptVector summed(std::vector<Concept> entries) {
  std::ranges::stable_sort(entries, {}, &Concept::article);
  ConceptVector vector;
  for (const Concept entry : entries) {
    if (vector.empty() || vector.back().article != entry.article) vector.push_back({entry.article, 0});
    vector.back().weight += entry.weight;
  }
  return vector;
}

double mean_weight(const ConceptVector& vector, std::uint64_t articles) {
  double sum = 0;
  for (const Concept entry : vector) sum += entry.weight;
  return articles == 0 ? 0 : sum / static_cast<double>(articles);
}

double inverse_centred_length(const ConceptVector& vector, std::uint64_t articles) {
  double squares = 0;
  for (const Concept entry : vector) squares += double{entry.weight} * entry.weight;
  const double centred = squares - static_cast<double>(articles) * std::pow(mean_weight(vector, articles), 2);
  return centred > kNegligibleShare * squares ? 1 / std::sqrt(centred) : 0;
}

float centred_cosine(const ConceptVector& a, const ConceptVector& b, std::uint64_t articles) {
  return static_cast<float>(centred_dot(a, b, articles) * inverse_centred_length(a, articles) *
                            inverse_centred_length(b, articles));
}

void retrofit_concepts(ConceptVector& vector, const LinkedArticles& neighbours) {
  std::vector<float> own;
  OwnedSparseMatrix pulls;
  OwnedMatrix<float> observed(vector.size(), padded(1));
  for (const Concept entry : vector) {
    const std::span<const ArticleId> linked = neighbours(entry.article);
    observed.row(own.size())[0] = entry.weight;
    own.push_back(linked.empty() ? 1 : 1 - kPull);
    for_each_shared(linked, vector, [&](std::size_t, std::uint32_t node) {
      pulls.add(node, kPull / static_cast<float>(linked.size()));
    });
    pulls.end_row();
  }
  OwnedMatrix<float> moved = observed;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    retrofit_sweep({own, pulls.view()}, observed.view(), moved.view(), moved.edit(), 0, vector.size());
  }
  for (std::size_t node = 0; node < vector.size(); ++node) vector[node].weight = moved.row(node)[0];
}

}  // namespace freshet
