#pragma once

#include <functional>
#include <memory>

#include "engine/query/word_model.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

/// Builds the rows of ViewTable::kLlr from the stored texts, and hands them over in order of id.
void build_llr_space(const State& state, const Parallel& parallel, const std::function<void(WordId, Bytes)>& write);

bool has_llr_row(const State& state, WordId word);

/// Throws UsageError if the store has no such space.
std::unique_ptr<WordModel> llr_model(const State& state);

}  // namespace freshet
