#include "engine/flow/engine.hpp"

#include <fmt/core.h>

#include "engine/flow/replay.hpp"
#include "engine/reader/corrector.hpp"
#include "engine/search/titles.hpp"
#include "engine/store/analysis.hpp"
#include "engine/store/manifest.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

using Send = Inlet::Send;

[[noreturn]] void throw_overtaken(std::string_view outcome) {
  throw StoreError(fmt::format("{}, because the writer settled or recovered meanwhile; run it again", outcome));
}

std::vector<AttachedLexicon> lexicons_but(const State& state, const std::string& name) {
  std::vector<AttachedLexicon> lexicons = state.lexicons;
  std::erase_if(lexicons, [&](const AttachedLexicon& lexicon) { return lexicon.name == name; });
  return lexicons;
}

}  // namespace

bool store_exists(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(manifest_in(folder), unreadable);
}

void Engine::hand_in(const std::function<void(Flow&)>& call) {
  write([&](Flow& flow) {
    call(flow);
    return nullptr;
  });
}

Snapshot Engine::transact(EpochEnd end, const Inlet::Change& change) {
  return write([&](Flow& flow) { return flow.inlet.transact(end, change); });
}

void Engine::submit(InputBatch input) {
  hand_in([&](Flow& flow) { flow.inlet.submit(std::move(input)); });
}

void Engine::put(Article article) {
  hand_in([&](Flow& flow) { flow.inlet.put(std::move(article)); });
}

Snapshot Engine::publish() {
  return write([](Flow& flow) { return flow.inlet.publish(); });
}

Snapshot Engine::settle(std::stop_token stop) {
  const auto needs_rewriting = [](const State& state) { return has_leftovers(state) || is_analysed_otherwise(state); };
  if (needs_rewriting(State::of(publish()))) return rewrite(stop);
  if (is_upgrading()) return publish_upgrade();  // It has only just been settled.
  return write([&](Flow& flow) { return flow.inlet.close({EpochEnd::kSettle, stop}); });
}

Snapshot Engine::finish(std::stop_token stop) {
  return commit_upgrade(write([&](Flow& flow) { return flow.inlet.close({EpochEnd::kFinish, stop}); }));
}

void Engine::begin_prune() {
  hand_in([](Flow& flow) {
    flow.inlet.begin_prune();
    flow.knows_sent_keys = true;
  });
}

Snapshot Engine::remove(std::span<const ArticleName> names) {
  return transact(EpochEnd::kPublish, [&](const SharedState& state, const Send& send) {
    const Reader reader(*state);
    std::vector<ArticleId> records;
    for (const ArticleName& name : names) records.push_back(require_record(reader, name));
    send_erasures(state, records, resources(), send);
  });
}

Snapshot Engine::prune(const std::function<void(const Catalogue&, std::vector<ArticleId>&)>& review) {
  return write([&](Flow& flow) {
    if (!flow.knows_sent_keys) throw_overtaken("nothing was pruned");
    return flow.inlet.transact(EpochEnd::kPublish, [&](const SharedState& state, const Send& send) {
      const Admission& admission = flow.graph.admission();
      std::vector<ArticleId> records;
      state->catalogue.for_each_record([&](ArticleId id, const Record& record) {
        if (record.kind != RecordKind::kTombstone && !admission.was_sent(id)) records.push_back(id);
      });
      if (review) review(state->catalogue, records);
      send_erasures(state, records, resources(), send);
    });
  });
}

Snapshot Engine::remove_words(std::span<const std::string> words) {
  return transact(EpochEnd::kPublish, [&](const SharedState& state, const Send& send) {
    MetadataChange metadata;
    std::vector<ArticleId> articles;
    const Reader reader(*state);
    for (const std::string& written : words) {
      if (reader.vocabulary.look_up(one_token(written)).kind == Lookup::kRemoved) continue;
      const WordId word = require_word(reader, written);
      metadata.removed_words.emplace_back(reader.vocabulary.lemma(word));
      std::ranges::copy(state->texts.articles_with(word), std::back_inserter(articles));
    }
    sort_distinct(articles);
    send({{.metadata = std::move(metadata)}});
    send_records(contents_of(state), articles, Precedence::kReindex, resources(), send);
  });
}

Snapshot Engine::import_links(ArticleLinks links, const Snapshot& numbered_by) {
  return transact(EpochEnd::kFinish, [&](const SharedState& state, const Send& send) {
    // A rewrite gives out new ids, and copies the language.
    if (State::of(numbered_by).language != state->language) throw_overtaken("no link was added");
    const auto all = std::make_shared<ArticleLinks>(std::move(links));
    send({{.metadata = {.imported_links = [all](const Catalogue&) { return std::move(*all); }}}});
  });
}

Snapshot Engine::add_lexicon(CompiledLexicon lexicon, float weight) {
  return transact(EpochEnd::kPublish, [&](const SharedState& state, const Send& send) {
    std::vector<AttachedLexicon> lexicons = lexicons_but(*state, lexicon.name);
    lexicons.push_back(store_lexicon(lexicon, weight, workspace()));
    std::ranges::sort(lexicons, {}, &AttachedLexicon::name);
    send({{.metadata = {.lexicons = std::move(lexicons)}}});
  });
}

Snapshot Engine::remove_lexicon(const std::string& name) {
  return transact(EpochEnd::kPublish, [&](const SharedState& state, const Send& send) {
    send({{.metadata = {.lexicons = lexicons_but(*state, name)}}});
  });
}

}  // namespace freshet
