#include "engine/flow/engine.hpp"

#include <fmt/core.h>

#include "engine/flow/engine_parts.hpp"
#include "engine/flow/replay.hpp"
#include "engine/query/articles.hpp"
#include "engine/query/words.hpp"
#include "engine/store/manifest.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

using Send = Inlet::Send;

Snapshot transact(EngineParts& parts, const std::function<void(const SharedState&, const Send&)>& change) {
  return State::snapshot(parts.inlet.transact(Closing::kPublish, change));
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

Engine::Engine(const std::filesystem::path& folder, const Options& options) {
  const bool existed = store_exists(folder);
  parts_ = std::make_unique<EngineParts>(folder, options, StoreFolder::founder_for(options));
  if (existed) require_agreement(parts_->published()->settings, options);
}

Engine::~Engine() = default;

void Engine::submit(InputBatch parcel) { parts_->inlet.submit(std::move(parcel)); }
void Engine::put(Article article) { parts_->inlet.put(std::move(article)); }

Snapshot Engine::publish() { return State::snapshot(parts_->inlet.publish()); }
Snapshot Engine::settle() { return State::snapshot(parts_->inlet.close(Closing::kSettle)); }
Snapshot Engine::finish() { return State::snapshot(parts_->inlet.close(Closing::kFinish)); }
void Engine::interrupt() noexcept { parts_->dataflow.stages().scheduler().interrupt(); }

Snapshot Engine::remove(std::span<const ArticleName> names) {
  return transact(*parts_, [&](const SharedState& state, const Send& send) {
    std::vector<ArticleId> records;
    for (const ArticleName& name : names) records.push_back(require_record(*state, name));
    send_records(state, records, Entry::Effect::kErase, send);
  });
}

Snapshot Engine::prune() {
  return transact(*parts_, [&](const SharedState& state, const Send& send) {
    const Admission& admission = parts_->dataflow.stages().admission();
    std::vector<ArticleId> records;
    state->catalogue.for_each_record([&](ArticleId id, const Record& record) {
      if (record.kind != RecordKind::kTombstone && !admission.was_sent(id)) records.push_back(id);
    });
    send_records(state, records, Entry::Effect::kErase, send);
  });
}

Snapshot Engine::remove_words(std::span<const std::string> words) {
  return transact(*parts_, [&](const SharedState& state, const Send& send) {
    Amendment amendment;
    std::vector<ArticleId> articles;
    for (const std::string& written : words) {
      if (is_removed_word(*state, written)) continue;
      const WordId word = require_word(*state, written);
      amendment.removed_words.emplace_back(state->catalogue.words().text(word));
      for (const Posting& posting : state->texts.postings(word)) articles.push_back(posting.article);
    }
    sort_distinct(articles);
    send({.amendment = std::move(amendment)});
    send_records(state, articles, Entry::Effect::kReindex, send);
  });
}

Snapshot Engine::import_links(ArticleLinks links) {
  return State::snapshot(parts_->inlet.transact(Closing::kFinish, [&](const SharedState&, const Send& send) {
    send({.amendment = {.imported_links = [all = std::make_shared<ArticleLinks>(std::move(links))](const Catalogue&) {
            return std::move(*all);
          }}});
  }));
}

Snapshot Engine::add_lexicon(CompiledLexicon lexicon, float weight) {
  return transact(*parts_, [&](const SharedState& state, const Send& send) {
    std::vector<AttachedLexicon> lexicons = lexicons_but(*state, lexicon.name);
    lexicons.push_back(store_lexicon(lexicon, weight, parts_->folder.workspace()));
    std::ranges::sort(lexicons, {}, &AttachedLexicon::name);
    send({.amendment = {.lexicons = std::move(lexicons)}});
  });
}

Snapshot Engine::remove_lexicon(const std::string& name) {
  return transact(*parts_, [&](const SharedState& state, const Send& send) {
    std::vector<AttachedLexicon> lexicons = lexicons_but(*state, name);
    if (lexicons.size() == state->lexicons.size()) {
      std::vector<std::string> names;
      for (const AttachedLexicon& lexicon : lexicons) names.push_back(lexicon.name);
      throw NotFound(fmt::format("the store has no lexicon \"{}\"", name), std::move(names));
    }
    send({.amendment = {.lexicons = std::move(lexicons)}});
  });
}

Snapshot Engine::snapshot() const { return State::snapshot(parts_->published()); }
Bookmarks Engine::bookmarks() const { return parts_->published()->bookmarks; }
EngineStatistics Engine::statistics() const { return parts_->dataflow.stages().statistics(); }
unsigned Engine::threads() const noexcept { return parts_->resources.threads; }
void Engine::enqueue(std::function<void()> task) { parts_->dataflow.enqueue(std::move(task)); }

}  // namespace freshet
