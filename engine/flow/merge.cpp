// Merging takes each store's records in again, from their stored words, so it needs no rules of its own.

#include <fmt/core.h>

#include <map>

#include "engine/flow/engine.hpp"
#include "engine/flow/open_store.hpp"
#include "engine/flow/replay.hpp"
#include "engine/lsm/workspace.hpp"
#include "engine/store/manifest.hpp"

namespace freshet {
namespace {

using Sources = std::vector<SharedState>;

Sources open_all(std::span<const std::filesystem::path> folders) {
  if (folders.empty()) throw UsageError("a merge needs at least one store");
  Sources sources;
  for (const auto& folder : folders) {
    sources.push_back(read_manifest(folder));
    if (const auto differing = sources[0]->settings.difference_from(sources.back()->settings)) {
      throw StoreError(fmt::format("{} and {} were made with different settings ({}), and cannot be merged",
                                   folders[0].string(), folder.string(), *differing));
    }
  }
  return sources;
}

SharedFile copy_of(const StoreFile& original, std::uint64_t sections, Workspace& workspace) {
  FileWriter file(workspace);
  for (std::uint64_t id = 0; id < sections; ++id) file.add_section(id, original.section(id).all());
  return file.finish();
}

std::vector<AttachedLexicon> copy_lexicons(const Sources& sources, Workspace& workspace) {
  std::map<std::string, AttachedLexicon> by_name;
  for (const SharedState& source : sources) {
    for (const AttachedLexicon& lexicon : source->lexicons) by_name[lexicon.name] = lexicon;
  }
  std::vector<AttachedLexicon> copies;
  for (const auto& [name, lexicon] : by_name) {
    copies.push_back({name, lexicon.weight, copy_of(*lexicon.file, 2, workspace)});
  }
  return copies;
}

// A backup goes on where its original stood. Shards share only the time, of which the earliest holds for all.
Bookmarks merged_bookmarks(const Sources& sources) {
  if (sources.size() == 1) return sources[0]->bookmarks;
  std::optional<std::int64_t> earliest;
  for (const SharedState& source : sources) {
    if (const auto time = State::snapshot(source).info().source_time) {
      earliest = std::min(*time, earliest.value_or(*time));
    }
  }
  return earliest ? Bookmarks{{kSourceTimeBookmark, std::to_string(*earliest)}} : Bookmarks();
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

void send_all(const Sources& sources, std::vector<AttachedLexicon> lexicons, const Inlet::Send& send) {
  MetadataChange metadata{.lexicons = std::move(lexicons)};
  for (const SharedState& source : sources) {
    metadata.removed_words.insert(metadata.removed_words.end(), source->removed_words.begin(),
                                  source->removed_words.end());
  }
  send({{.metadata = std::move(metadata)}});
  for (const SharedState& source : sources) {
    std::vector<ArticleId> records;
    source->catalogue.for_each_record([&](ArticleId id, const Record&) { records.push_back(id); });
    send_records(source, records, Precedence::kByRevision, send);
  }
  send({{.boundary = EpochBoundary()}});
  const auto links = [sources](const Catalogue& merged) { return imported_links(sources, merged); };
  send({{.metadata = {.bookmarks = merged_bookmarks(sources), .imported_links = links}}});
}

}  // namespace

Snapshot merge_stores(const std::filesystem::path& folder, std::span<const std::filesystem::path> stores,
                      const Options& options, bool settle) {
  const Sources sources = open_all(stores);
  // The first state is never committed, so the store appears only with all its records.
  OpenStore merged(folder, options, [&](StoreFolder& locked) {
    const SharedState last = locked.resume();
    if (last && (last->epoch != Epoch{} || last->settings.difference_from(sources[0]->settings))) {
      throw StoreError(fmt::format("{} is a store already; a merge makes a new one", folder.string()));
    }
    const auto first = std::make_shared<State>();
    first->folder = locked.workspace().folder().path();
    first->settings = sources[0]->settings;
    first->language = copy_of(*sources[0]->language, 1, locked.workspace());
    return first;
  });
  const auto fill = [&](const SharedState&, const Inlet::Send& send) {
    send_all(sources, copy_lexicons(sources, merged.folder.workspace()), send);
  };
  return State::snapshot(merged.inlet.transact(settle ? EpochEnd::kSettle : EpochEnd::kPublish, fill));
}

}  // namespace freshet
