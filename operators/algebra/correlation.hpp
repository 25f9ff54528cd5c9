#pragma once

#include <span>
#include <vector>

namespace freshet {

/// Of two lists of one length. 0 if either is constant.
double pearson(std::span<const double> x, std::span<const double> y);

/// The Pearson correlation of the ranks, where tied values share the mean of the ranks that they occupy.
double spearman(std::span<const double> x, std::span<const double> y);

/// 0 if there are no values.
double median(std::vector<double> values);

}  // namespace freshet
