#include "training.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <valarray>

namespace freshet::substitution {
namespace {

constexpr int kSteps = 600;
constexpr double kFirstStepSize = 0.1;
/// What the squares cost, of a trait's weight in standard deviations and of a route's log weight above the usual.
constexpr double kTraitPenalty = 8;
constexpr double kRoutePenalty = 1;
constexpr double kUsualLogRouteWeight = 3;

/// The routes' log weights, the support's weight, and the traits' weights in standard deviations.
using Parameters = std::valarray<double>;
constexpr std::size_t kSupport = kRoutes;
constexpr std::size_t kFirstTrait = kRoutes + 1;
constexpr std::size_t kParameters = kFirstTrait + kTraits;

using Deviations = std::array<double, kTraits>;

/// 1 for a trait that never varies.
Deviations deviations_of(std::span<const Example> examples) {
  Deviations deviations;
  for (std::size_t trait = 0; trait < kTraits; ++trait) {
    std::vector<double> values;
    for (const Example& example : examples) {
      for (const Evidence& evidence : example.evidence) values.push_back(evidence.traits[trait]);
    }
    const std::valarray<double> all(values.data(), values.size());
    const auto count = static_cast<double>(all.size());
    const double variance = std::pow(all - all.sum() / count, 2.0).sum() / count;
    deviations[trait] = variance > 0 ? std::sqrt(variance) : 1;
  }
  return deviations;
}

Ranker ranker_of(const Parameters& parameters, const Deviations& deviations) {
  Ranker ranker{.support_weight = static_cast<float>(parameters[kSupport])};
  for (std::size_t i = 0; i < kRoutes; ++i) ranker.route_weights[i] = static_cast<float>(std::exp(parameters[i]));
  for (std::size_t i = 0; i < kTraits; ++i) {
    ranker.trait_weights[i] = static_cast<float>(parameters[kFirstTrait + i] / deviations[i]);
  }
  return ranker;
}

/// Of the cross-entropy between the credits and the softmax of the scores.
void add_gradient(const Example& example, const Ranker& ranker, const Deviations& deviations, Parameters& gradient) {
  std::vector<double> odds;
  for (const Evidence& evidence : example.evidence) odds.push_back(std::exp(double{ranker.score(evidence)}));
  const double scale =
      std::reduce(example.credit.begin(), example.credit.end()) / std::reduce(odds.begin(), odds.end());
  for (std::size_t candidate = 0; candidate < odds.size(); ++candidate) {
    const Evidence& evidence = example.evidence[candidate];
    const double error = odds[candidate] * scale - example.credit[candidate];
    const double support = ranker.support(evidence);
    for (std::size_t i = 0; i < kRoutes; ++i) {
      gradient[i] += error * ranker.support_weight * ranker.route_weights[i] * evidence.support[i] / support;
    }
    gradient[kSupport] += error * std::log(support);
    for (std::size_t i = 0; i < kTraits; ++i) gradient[kFirstTrait + i] += error * evidence.traits[i] / deviations[i];
  }
}

Parameters penalty_gradient(const Parameters& parameters) {
  Parameters gradient(kParameters);
  for (std::size_t i = 0; i < kRoutes; ++i) gradient[i] = 2 * kRoutePenalty * (parameters[i] - kUsualLogRouteWeight);
  for (std::size_t i = kFirstTrait; i < kParameters; ++i) gradient[i] = 2 * kTraitPenalty * parameters[i];
  return gradient;
}

/// The optimiser of Kingma and Ba.
class Adam {
 public:
  Parameters direction(const Parameters& gradient) {
    ++steps_;
    mean_ += (1 - kMeanDecay) * (gradient - mean_);
    square_ += (1 - kSquareDecay) * (gradient * gradient - square_);
    return mean_ / (1 - std::pow(kMeanDecay, steps_)) /
           (std::sqrt(square_ / (1 - std::pow(kSquareDecay, steps_))) + kEpsilon);
  }

 private:
  static constexpr double kMeanDecay = 0.9;
  static constexpr double kSquareDecay = 0.99;
  static constexpr double kEpsilon = 1e-8;

  Parameters mean_ = Parameters(kParameters);
  Parameters square_ = Parameters(kParameters);
  int steps_ = 0;
};

}  // namespace

Ranker train(std::span<const Example> examples) {
  const Deviations deviations = deviations_of(examples);
  Parameters parameters(kParameters);
  std::fill_n(&parameters[0], kRoutes, kUsualLogRouteWeight);
  parameters[kSupport] = 1;
  Adam adam;
  for (int step = 0; step < kSteps; ++step) {
    const Ranker ranker = ranker_of(parameters, deviations);
    Parameters gradient = penalty_gradient(parameters);
    for (const Example& example : examples) add_gradient(example, ranker, deviations, gradient);
    parameters -= kFirstStepSize * (kSteps - step) / kSteps * adam.direction(gradient);
  }
  return ranker_of(parameters, deviations);
}

}  // namespace freshet::substitution
