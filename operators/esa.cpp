#include "operators/esa.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/algebra/matrix.hpp"

namespace freshet {
namespace {

/// The share of an article's weight that comes from its neighbours, as with the α and β of Faruqui et al.
constexpr float kPull = 0.5F;
/// Sweeps end once no weight moves by more. Each at least halves the error, and as a rule does far better.
constexpr float kConceptTolerance = 1e-4F;
/// Of a vector's squared length: what is left after centring is rounding if it is less.
constexpr double kNegligibleShare = 1e-10;

double centred_dot(const ConceptVector& a, const ConceptVector& b, std::uint64_t articles) {
  double sum = 0;
  auto other = b.begin();
  for (const Concept entry : a) {
    other = std::ranges::lower_bound(other, b.end(), entry.article, {}, &Concept::article);
    if (other != b.end() && other->article == entry.article) sum += double{entry.weight} * other->weight;
  }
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
  std::vector<std::uint32_t> articles;
  for (const Concept entry : vector) articles.push_back(raw(entry.article));
  const NodeIndex nodes(std::move(articles));
  std::vector<float> own;
  OwnedSparseMatrix pulls;
  for (const Concept entry : vector) {
    const std::span<const ArticleId> linked = neighbours(entry.article);
    own.push_back(linked.empty() ? entry.weight : (1 - kPull) * entry.weight);
    for (const ArticleId other : linked) {
      if (const auto node = nodes.row_of(raw(other))) pulls.add(*node, kPull / static_cast<float>(linked.size()));
    }
    pulls.end_row();
  }
  for (float moved = 1; moved > kConceptTolerance;) {
    moved = 0;
    for (std::size_t node = 0; node < vector.size(); ++node) {
      const SparseRow row = pulls.view().row(node);
      float weight = own[node];
      for (std::size_t i = 0; i < row.size(); ++i) weight += row.weights[i] * vector[row.columns[i]].weight;
      moved = std::max(moved, std::abs(weight - std::exchange(vector[node].weight, weight)) / std::max(weight, 1.0F));
    }
  }
}

}  // namespace freshet
