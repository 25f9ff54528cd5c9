#include "engine/views/phrase_tables.hpp"

#include <numeric>

#include "engine/phrases/discovery.hpp"
#include "engine/phrases/phrase_encoder.hpp"
#include "engine/views/operands.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

// The row that a word would have if the sample were its occurrences.
void accumulate_sample(const Corpus& corpus, const Contexts& contexts, FoundPhrase& found, RowAccumulator& row) {
  std::pmr::vector<SampledOccurrence> sample = std::move(found.sample);
  std::ranges::sort(sample, {}, &SampledOccurrence::text);
  std::vector<Contexts::Run> runs;
  for (auto same = sample.begin(); same != sample.end();) {
    const auto end = std::ranges::upper_bound(same, sample.end(), same->text, {}, &SampledOccurrence::text);
    const std::size_t leaf = corpus.place_of(same->text);
    const TextPlace text{leaf, same->text - corpus.leaves()[leaf].first()};
    const auto count = static_cast<std::uint32_t>(end - same);
    for (; same != end; ++same) runs.push_back({text, same->position, count, same->key});
  }
  contexts.accumulate(runs, content_words(found.entry.phrase), row);
}

NodeVectors first_nodes(std::size_t count, std::size_t width, Workspace& workspace) {
  std::vector<std::uint32_t> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return {std::move(ids), width, workspace};
}

}  // namespace

void PhraseTables::write(const State& state, FileWriter& file) const {
  const VectorEncoding encoding{{state.epoch}, article_precision(state, contexts.matrix().columns)};
  contexts.write(file, ViewTable::kPhraseContexts, [&](std::size_t) { return encoding; });
  entries.write(file, raw(ViewTable::kPhraseEntries));
  ids.write(file, raw(ViewTable::kPhraseEntryIds));
}

PhraseTables make_phrase_tables(const State& state, const Contexts& contexts, const BasisView& basis,
                                Workspace& workspace, const Parallel& parallel) {
  constexpr std::size_t kLargestSampleBytes = 16 << 10;
  std::pmr::synchronized_pool_resource samples({.largest_required_pool_block = kLargestSampleBytes},
                                               workspace.memory());
  const Reader reader(state);
  std::pmr::vector<FoundPhrase> found = find_phrases(reader, workspace.memory(), &samples, parallel);
  const auto with_vectors = std::ranges::count_if(found, [](const auto& each) { return each.entry.facts.has_vector; });
  PhraseTables tables{.contexts = first_nodes(with_vectors, basis.components.columns(), workspace)};
  for (const FoundPhrase& each : found) each.entry.write(tables.entries, tables.ids);
  parallel(tables.contexts.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
    WeightedRows weighted(state, basis.slot_scales);
    for (std::size_t id = begin; id < end; ++id) {
      accumulate_sample(reader.corpus, contexts, found[id], weighted.counters());
      weighted.end_row();
    }
    const OwnedMatrix<float> own = project(weighted.rows().view(), basis);
    for (std::size_t id = begin; id < end; ++id) scale(own.row(id - begin), 1, tables.contexts.matrix().row(id));
  });
  return tables;
}

Views with_phrase_vectors(const State& state, Workspace& workspace, const Parallel& parallel) {
  const Reader reader(state);
  const NodeVectors vectors =
      first_nodes(state.views.table(ViewTable::kPhraseContexts).size_bound(), state.views.width(), workspace);
  if (vectors.size() == 0) return state.views;
  // They only draw up a shortlist.
  const VectorEncoding encoding{{state.epoch}, Precision::kSixBits};
  FileWriter file(workspace);
  const auto write = [&](WordSpace space, ViewTable table) {
    const PhraseEncoder encoder(reader, space);
    parallel(vectors.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
      for (std::size_t id = begin; id < end; ++id) {
        std::vector<float> vector = encoder.of_entry(reader.phrases[id]);
        vector.resize(state.views.width());
        scale(vector, 1, vectors.matrix().row(id));
      }
    });
    vectors.write(file, table, [&](std::size_t) { return encoding; });
    vectors.write_sketches(file, table, reader.vectors.words(space).centre(), {});
  };
  write(WordSpace::kDense, kPhraseNodes.observed);
  if (!state.lexicons.empty()) write(WordSpace::kRetrofit, kPhraseNodes.retrofitted);
  Layers layers = state.views.layers();
  layers.push_back(std::make_shared<const Layer>(file.finish(), raw(ViewTable::kCount)));
  return {std::move(layers), state.views.freshness()};
}

}  // namespace freshet
