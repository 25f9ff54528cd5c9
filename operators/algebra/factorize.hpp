#pragma once

#include <vector>

#include "operators/algebra/matrix.hpp"

namespace freshet {

// Factorisations of the small Gram matrix XᵀX of a tall matrix X. They read only its lower triangle.

/// The R for which X × R has orthonormal columns. Directions that X lacks come out short, not infinite.
OwnedMatrix<float> orthonormalizer(Matrix<const float> gram);

struct Spectrum {
  std::vector<float> singular_values;  ///< Of X, greatest first.
  OwnedMatrix<float> directions;       ///< A column for each.
};

Spectrum spectrum_of(Matrix<const float> gram);

}  // namespace freshet
