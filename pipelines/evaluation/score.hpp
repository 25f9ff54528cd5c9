#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace freshet::evaluation {

/// The outcome of one test set. Scores are out of 100.
struct Score {
  using Detail = std::pair<std::string, std::variant<double, std::size_t>>;

  double score = 0;
  std::size_t covered = 0;  ///< Items whose words are known.
  std::size_t total = 0;
  std::vector<Detail> details;
};

/// 0 of nothing.
inline double percent(double part, std::size_t whole) {
  return whole == 0 ? 0 : 100 * part / static_cast<double>(whole);
}

}  // namespace freshet::evaluation
