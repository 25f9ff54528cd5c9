// Merging takes each store's records in again, from their stored texts, so it needs no rules of its own. An upgrade is
// the merge of one store into its own folder.

#include "engine/flow/merge.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "engine/flow/open_store.hpp"
#include "engine/flow/replay.hpp"
#include "engine/lsm/workspace.hpp"
#include "engine/store/manifest.hpp"
#include "engine/store/page_url.hpp"

namespace freshet {
namespace {

using Sources = std::vector<SharedState>;

struct Language {
  Settings settings;
  Blob compiled;
};

// As today's format has it.
Language language_of(const State& source) {
  const Bytes stored = source.language->section(0).all();
  if (source.format == kStoreFormat) return {source.settings, {stored.begin(), stored.end()}};
  Language upgraded{source.settings, upgrade_language(stored)};
  upgraded.settings.compiled_language = Digester().add(upgraded.compiled).digest();
  return upgraded;
}

Sources open_all(std::span<const std::filesystem::path> folders) {
  if (folders.empty()) throw UsageError("a merge needs at least one store");
  Sources sources;
  for (const auto& folder : folders) {
    sources.push_back(read_manifest(folder));
    if (const auto differing = upgraded_settings(*sources[0]).difference_from(upgraded_settings(*sources.back()))) {
      throw StoreError(fmt::format("{} and {} were made with different settings ({}), and cannot be merged",
                                   folders[0].string(), folder.string(), *differing));
    }
  }
  return sources;
}

// It is never committed, so the store appears only with all its records.
SharedState empty_like(const State& source, Epoch epoch, Workspace& workspace) {
  const auto empty = std::make_shared<State>();
  const Language language = language_of(source);
  FileWriter file(workspace);
  file.add_section(0, language.compiled);
  empty->folder = workspace.folder().path();
  empty->epoch = epoch;
  empty->settings = language.settings;
  empty->language = file.finish();
  return empty;
}

std::vector<AttachedLexicon> copy_lexicons(const Sources& sources, const Lemmatizer& lemmatizer, Workspace& workspace) {
  std::map<std::string, AttachedLexicon> by_name;
  for (const SharedState& source : sources) {
    for (const auto& [name, weight, file] : source->lexicons) {
      const Bytes graph = file->section(0).all();
      const Bytes senses = file->section(1).all();
      CompiledLexicon copy{name, {graph.begin(), graph.end()}, {senses.begin(), senses.end()}};
      if (source->format < kStoreFormat) copy = upgrade_lexicon(std::move(copy), lemmatizer);
      by_name[name] = store_lexicon(copy, weight, workspace);
    }
  }
  std::vector<AttachedLexicon> copies;
  for (auto& [name, lexicon] : by_name) copies.push_back(std::move(lexicon));
  return copies;
}

// A backup goes on where its original stood. Shards share only their wiki's address and the time, of which the earliest
// holds for all.
Bookmarks merged_bookmarks(const Sources& sources) {
  if (sources.size() == 1) return sources[0]->bookmarks;
  Bookmarks merged;
  std::optional<std::int64_t> earliest;
  std::set<std::string> page_urls;
  for (const SharedState& source : sources) {
    if (const auto time = State::snapshot(source).info().source_time) {
      earliest = std::min(*time, earliest.value_or(*time));
    }
    if (source->bookmarks.contains(kPageUrlBookmark)) page_urls.insert(source->bookmarks.at(kPageUrlBookmark));
  }
  if (earliest) merged[kSourceTimeBookmark] = std::to_string(*earliest);
  if (page_urls.size() == 1) merged[kPageUrlBookmark] = *page_urls.begin();
  return merged;
}

ArticleLinks imported_links(const Sources& sources, const Catalogue& merged) {
  ArticleLinks links;
  for (const SharedState& source : sources) {
    const auto merged_id = [&](Key id) {
      return merged.keys().find(source->catalogue.keys().text(static_cast<ArticleId>(id))).value();
    };
    source->catalogue.table(CatalogueTable::kImportedOut).scan([&](Key pair, Bytes) {
      links.emplace_back(merged_id(pair >> 32), merged_id(pair & ~0U));
    });
  }
  return links;
}

void send_all(const Sources& sources, const Lemmatizer& lemmatizer, Workspace& workspace, const Resources& resources,
              const Inlet::Send& send) {
  MetadataChange metadata{.lexicons = copy_lexicons(sources, lemmatizer, workspace)};
  for (const SharedState& source : sources) {
    for (const std::string& lemma : source->removed_words) {
      metadata.removed_words.push_back(source->format < kStoreFormat ? lemmatizer.orthography().normal_form(lemma)
                                                                     : lemma);
    }
  }
  send({{.metadata = std::move(metadata)}});
  for (const SharedState& source : sources) {
    std::vector<ArticleId> records;
    source->catalogue.for_each_record([&](ArticleId id, const Record&) { records.push_back(id); });
    send_records(source, records, Precedence::kByRevision, resources, send);
  }
  send({{.boundary = EpochBoundary()}});
  const auto links = [sources](const Catalogue& merged) { return imported_links(sources, merged); };
  send({{.metadata = {.bookmarks = merged_bookmarks(sources), .imported_links = links}}});
}

SharedState fill(Inlet& inlet, const Sources& sources, Workspace& workspace, EpochEnd end) {
  return inlet.transact(end, [&](const SharedState& empty, const Inlet::Send& send) {
    send_all(sources, empty->lemmatizer(), workspace, inlet.resources(), send);
  });
}

}  // namespace

Snapshot merge_stores(const std::filesystem::path& folder, std::span<const std::filesystem::path> stores,
                      const Options& options, bool settle) {
  const Sources sources = open_all(stores);
  OpenStore merged(folder, options, [&](StoreFolder& locked, const Resources& /*resources*/) {
    const SharedState last = locked.resume();
    if (last && (last->epoch != Epoch{} || upgraded_settings(*last).difference_from(upgraded_settings(*sources[0])))) {
      throw StoreError(fmt::format("{} is a store already; a merge makes a new one", folder.string()));
    }
    return empty_like(*sources[0], {}, locked.workspace());
  });
  return State::snapshot(
      fill(merged.inlet, sources, merged.folder.workspace(), settle ? EpochEnd::kSettle : EpochEnd::kPublish));
}

Settings upgraded_settings(const State& state) {
  return state.format == kStoreFormat ? state.settings : language_of(state).settings;
}

SharedState upgrade_store(const SharedState& old, StoreFolder& folder, const Resources& resources) {
  FlowGraph graph(empty_like(*old, old->epoch, folder.workspace()), folder, resources, /*keep_basis=*/false);
  Inlet inlet(graph, resources);
  return fill(inlet, {old}, folder.workspace(), EpochEnd::kSettle);
}

}  // namespace freshet
