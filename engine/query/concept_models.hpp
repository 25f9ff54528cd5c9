#pragma once

#include <memory>

#include "engine/query/word_model.hpp"

namespace freshet {

/// kEsa or kEsaGraph. A vector has a component for each article, in order of id. Serves one thread.
std::unique_ptr<WordModel> esa_model(const State& state, bool with_graph);

/// kNesa, whose concepts correlate as the cosines of their articles' vectors. With A the matrix of those, uᵀ A Aᵀ v is
/// the product of the two short vectors Aᵀu and Aᵀv.
std::unique_ptr<WordModel> nesa_model(const State& state);

}  // namespace freshet
