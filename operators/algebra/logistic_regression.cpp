#include "operators/algebra/logistic_regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

using Vector = std::vector<double>;

constexpr int kMaxNewtonSteps = 50;
constexpr int kMaxConjugateSteps = 100;
constexpr int kMaxHalvings = 20;
/// Of the gradient's length, relative to the first. Single-precision sums allow little better.
constexpr double kTolerance = 1e-5;
/// The share of the residual at which a Newton direction is good enough.
constexpr double kForcing = 0.1;

double inner(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Vector plus(Vector sum, double scale, const Vector& term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += scale * term[i];
  return sum;
}

std::span<const float> row_of(const Examples& examples, std::size_t i) {
  return std::span(examples.features).subspan(i * examples.dimensions, examples.dimensions);
}

/// X w, where X has a last column of ones.
Vector margins(const Examples& examples, const Vector& weights) {
  const std::vector<float> slopes(weights.begin(), weights.end() - 1);
  Vector result(examples.labels.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = dot(row_of(examples, i), slopes) + weights.back();
  return result;
}

/// The penalised part of `weights`, plus X' r.
Vector pulled_back(const Examples& examples, Vector weights, const Vector& residuals) {
  std::vector<float> sum(examples.dimensions);
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    add_scaled(row_of(examples, i), static_cast<float>(residuals[i]), sum);
  }
  for (std::size_t j = 0; j < sum.size(); ++j) weights[j] += sum[j];
  weights.back() = std::reduce(residuals.begin(), residuals.end());
  return weights;
}

/// The objective, and its derivatives by each example's margin.
struct Point {
  Vector weights;
  double loss = 0;
  Vector slopes;
  Vector curvatures;
};

Point point_at(const Examples& examples, double c, Vector weights) {
  Point point{.loss = (inner(weights, weights) - weights.back() * weights.back()) / 2};
  const Vector scores = margins(examples, weights);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double error = examples.labels[i] ? -scores[i] : scores[i];
    const double probability = 1 / (1 + std::exp(-scores[i]));
    point.loss += c * (std::max(error, 0.0) + std::log1p(std::exp(-std::abs(error))));
    point.slopes.push_back(c * (probability - examples.labels[i]));
    point.curvatures.push_back(c * probability * (1 - probability));
  }
  point.weights = std::move(weights);
  return point;
}

/// Solves Hessian * direction = gradient roughly, by conjugate gradients.
Vector newton_direction(const Examples& examples, const Point& point, const Vector& gradient) {
  Vector direction(gradient.size());
  Vector residual = gradient;
  Vector search = gradient;
  double remaining = inner(residual, residual);
  const double enough = kForcing * kForcing * remaining;
  for (int step = 0; step < kMaxConjugateSteps && remaining > enough; ++step) {
    Vector bent = margins(examples, search);
    for (std::size_t i = 0; i < bent.size(); ++i) bent[i] *= point.curvatures[i];
    const Vector image = pulled_back(examples, search, bent);
    const double length = remaining / inner(search, image);
    direction = plus(std::move(direction), length, search);
    residual = plus(std::move(residual), -length, image);
    const double before = std::exchange(remaining, inner(residual, residual));
    search = plus(residual, remaining / before, search);
  }
  return direction;
}

/// Moves against the direction as far as lowers the loss. False if no step does.
bool descend(const Examples& examples, double c, Point& point, const Vector& direction) {
  for (int halvings = 0; halvings < kMaxHalvings; ++halvings) {
    Point next = point_at(examples, c, plus(point.weights, -std::ldexp(1.0, -halvings), direction));
    if (next.loss < point.loss) {
      point = std::move(next);
      return true;
    }
  }
  return false;
}

}  // namespace

LogisticRegression::LogisticRegression(const Examples& examples, double c) {
  Point point = point_at(examples, c, Vector(examples.dimensions + 1));
  double enough = 0;
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    const Vector gradient = pulled_back(examples, point.weights, point.slopes);
    const double length = std::sqrt(inner(gradient, gradient));
    if (step == 0) enough = kTolerance * length;
    if (length <= enough || !descend(examples, c, point, newton_direction(examples, point, gradient))) break;
  }
  weights_ = std::move(point.weights);
}

double LogisticRegression::accuracy(const Examples& examples) const {
  const Vector scores = margins(examples, weights_);
  double right = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) right += (scores[i] > 0) == examples.labels[i];
  return scores.empty() ? 0 : right / static_cast<double>(scores.size());
}

}  // namespace freshet
