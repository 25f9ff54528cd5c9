#include "engine/views/projection.hpp"

#include "operators/vectors/pmi.hpp"

namespace freshet {

OwnedSparseMatrix weighted_rows(const State& state, std::span<const std::uint32_t> words,
                                std::span<const float> slot_scales, std::uint64_t occurrences) {
  RowAccumulator row(state.settings.slots, state.settings.window, Weighting::kDamped);
  OwnedSparseMatrix rows;
  for (const std::uint32_t word : words) {
    state.texts.accumulate(WordId{word}, row, occurrences);
    append_positive_pmi(row.take(), slot_scales, rows);
  }
  return rows;
}

OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words) {
  const BasisView basis = state.views.basis();
  return project(weighted_rows(state, words, basis.slot_scales).view(), basis);
}

}  // namespace freshet
