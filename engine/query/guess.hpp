// Vectors from other words' vectors, for what the corpus says too little about.
#pragma once

#include <string_view>
#include <vector>

#include "engine/query/word_model.hpp"

namespace freshet {

/// The unit vector that the attached lexicons give an entry: the mean of its neighbours' vectors. A neighbour that has
/// none speaks through its words, and if the search is `deep` through its own neighbours. Zero if they say nothing.
std::vector<float> vector_from_lexicons(const State& state, const WordModel& model, std::string_view entry, bool deep);

/// The mean of the words that are spelt most like this one. Its length, up to 1, says how like it they are.
std::vector<float> vector_from_spelling(const State& state, const WordModel& model, std::string_view lemma);

}  // namespace freshet
