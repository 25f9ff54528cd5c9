#pragma once

#include <cstdint>
#include <vector>

#include "operators/algebra/matrix.hpp"

namespace freshet::substitution {

/// Rows of a matrix, the most typical first.
using Cluster = std::vector<std::uint32_t>;

/// Divides unit vectors into as many groups as they plainly have, largest first, leaving out rows of zeros. Spherical
/// k-means makes too many, from the first rows as seeds, and then those that are alike are merged.
std::vector<Cluster> find_clusters(Matrix<const float> rows);

}  // namespace freshet::substitution
