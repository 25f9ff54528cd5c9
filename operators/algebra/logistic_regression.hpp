#pragma once

#include <cstddef>
#include <vector>

namespace freshet {

/// Points of two classes.
struct Examples {
  std::size_t dimensions = 0;
  std::vector<float> features;  ///< A row for each example.
  std::vector<bool> labels;
};

/// A linear classifier that minimises |w|^2 / 2 + c * (sum of log losses). The intercept is not penalised.
class LogisticRegression {
 public:
  LogisticRegression(const Examples& examples, double c);

  /// The share of the examples that it gets right.
  double accuracy(const Examples& examples) const;

 private:
  std::vector<double> weights_;  // The last is the intercept.
};

}  // namespace freshet
