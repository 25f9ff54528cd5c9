#pragma once

#include <vector>

#include "engine/substitution/request.hpp"
#include "operators/substitution/candidates.hpp"

namespace freshet::substitution {

/// What a candidate's vectors are compared with. Each is as wide as the stored ones, and has unit length or is zero.
struct TargetVectors {
  WordSpace space;  ///< kRetrofit, unless the target is a name.
  Target target;
  std::vector<float> own;
  std::vector<float> own_dense;
  std::vector<float> topic;               ///< Of the context.
  std::vector<std::vector<float>> clues;  ///< In `dense`.
};

/// The request must outlive the result.
TargetVectors read_target(const Request& request);

/// Empty if there is no word, or it has no vector.
UnitVector vector_in(const Reader& reader, WordSpace space, std::optional<WordId> word);

}  // namespace freshet::substitution
