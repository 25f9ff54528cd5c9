#include "engine/views/projection.hpp"

#include "operators/algebra/pmi.hpp"

namespace freshet {
namespace {

// More occurrences no longer change a word's vector, and in a large corpus they are most of the text.
constexpr std::uint64_t kEnoughOccurrences = 32'768;

}  // namespace

OwnedSparseMatrix weighted_rows(const State& state, std::span<const std::uint32_t> words,
                                std::span<const float> slot_scales, std::uint64_t limit) {
  RowAccumulator row(state.settings.slots, state.settings.window, Weighting::kDamped);
  OwnedSparseMatrix rows;
  for (const std::uint32_t word : words) {
    const std::uint64_t count = state.catalogue.word(WordId{word}).count;
    state.texts.accumulate(WordId{word}, row, {limit == kAllOccurrences ? count / kEnoughOccurrences + 1 : 1, limit});
    append_positive_pmi(row.take(), slot_scales, rows);
  }
  return rows;
}

OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words) {
  const BasisView basis = state.views.basis();
  return project(weighted_rows(state, words, basis.slot_scales).view(), basis);
}

}  // namespace freshet
