// Merging takes each store's records in again, from their stored words, so it needs no rules of its own.

#include <fmt/core.h>

#include <map>

#include "engine/flow/engine.hpp"
#include "engine/flow/engine_parts.hpp"
#include "engine/flow/replay.hpp"
#include "engine/lsm/file_writer.hpp"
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
  Amendment amendment{.lexicons = std::move(lexicons)};
  for (const SharedState& source : sources) {
    amendment.removed_words.insert(amendment.removed_words.end(), source->removed_words.begin(),
                                   source->removed_words.end());
  }
  send({.amendment = std::move(amendment)});
  for (const SharedState& source : sources) {
    std::vector<ArticleId> records;
    source->catalogue.for_each_record([&](ArticleId id, const Record&) { records.push_back(id); });
    send_records(source, records, Entry::Effect::kByRevision, send);
  }
  send({.closing = Closing::kPublish});
  send({.parcel = {.bookmarks = merged_bookmarks(sources)},
        .amendment = {
            .imported_links = [sources](const Catalogue& merged) { return imported_links(sources, merged); }}});
}

}  // namespace

Snapshot merge_stores(const std::filesystem::path& folder, std::span<const std::filesystem::path> stores,
                      const Options& options, bool settle) {
  const Sources sources = open_all(stores);
  EngineParts parts(folder, options, [&](State& state, Workspace& workspace) {
    state.settings = sources[0]->settings;
    state.language = copy_of(*sources[0]->language, 1, workspace);
  });
  // A merge that was killed leaves a store at its first epoch, which the same command can fill.
  const SharedState out = parts.published();
  if (out->epoch != Epoch{} || out->settings.difference_from(sources[0]->settings)) {
    throw StoreError(fmt::format("{} is a store already; a merge makes a new one", folder.string()));
  }
  const auto fill = [&](const SharedState&, const Inlet::Send& send) {
    send_all(sources, copy_lexicons(sources, parts.folder.workspace()), send);
  };
  return State::snapshot(parts.inlet.transact(settle ? Closing::kSettle : Closing::kPublish, fill));
}

}  // namespace freshet
