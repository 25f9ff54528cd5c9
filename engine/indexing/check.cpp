#include "engine/indexing/check.hpp"

#include <fmt/core.h>

#include "engine/indexing/audit.hpp"
#include "engine/workers.hpp"

namespace freshet {
namespace {

SetHash ids_in(const VectorSpace& space, const State& state) {
  SetHash vectors;
  space.for_each([&](std::uint32_t id, const StoredVector&) { vectors.add(id); });
  SetHash sketches;
  space.sketches().scan([&](Key id, Bytes) { sketches.add(id); });
  require_recount(state, vectors == sketches, "the sketches of vectors");
  return vectors;
}

// Vectors may lag, but every view has just the stored articles, and no word that has gone.
void audit_views(const State& state) {
  SetHash articles;
  state.catalogue.for_each_record([&](ArticleId id, const Record& record) {
    if (record.is_article()) articles.add(id);
  });
  for (const ArticleSpace space : {ArticleSpace::kDense, ArticleSpace::kGraph}) {
    require_recount(state, ids_in(state.views.articles(space), state) == articles, "the articles with vectors");
  }
  const VectorSpace dense = state.views.words(WordSpace::kDense);
  bool agree = ids_in(dense, state) == ids_in(state.views.words(WordSpace::kRetrofit), state);
  dense.for_each([&](std::uint32_t word, const StoredVector&) {
    agree = agree && state.catalogue.word(WordId{word}).count >= state.settings.min_count;
  });
  require_recount(state, agree, "the words with vectors");
}

}  // namespace

void require_recount(const State& state, bool agree, std::string_view what) {
  if (!agree) throw StoreError(fmt::format("{} is damaged: {} differ from a recount", state.folder.string(), what));
}

void check_store(const Snapshot& snapshot) {
  const State& state = State::of(snapshot);
  const std::vector<SharedFile> files = state.files();
  on_workers(files.size(), 1, [&](std::size_t i, std::size_t) { files[i]->verify(); });
  in_parallel(
      on_workers, [&] { audit_texts(state); }, [&] { audit_records(state); }, [&] { audit_views(state); });
}

}  // namespace freshet
