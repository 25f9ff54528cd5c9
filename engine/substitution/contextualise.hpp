#pragma once

#include <optional>
#include <vector>

#include "engine/similarity/word_model.hpp"
#include "engine/substitution/reading.hpp"

namespace freshet::substitution {

/// Zero if the word has no vector.
std::vector<float> unit_vector(const WordModel& model, WordId word);

/// The formula of Pucci et al.: the target's unit vector plus its neighbours', each weighted 1/(4d), at unit length.
std::vector<float> pucci_vector(const Reader& reader, const MarkedContext& context, std::optional<WordId> target,
                                WordSpace space);

/// Of the context's target, as Snapshot::context_vector() describes it.
std::vector<float> vector_in_context(const Reader& reader, const MarkedContext& context, WordSpace space,
                                     SubstitutionMethod method);

}  // namespace freshet::substitution
