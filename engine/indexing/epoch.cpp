#include "engine/indexing/epoch.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

Replacement first_replacement(const Change& change, const Catalogue& catalogue) {
  Replacement replacement{{change.article, change.key}, catalogue.record(change.article)};
  if (change.revision_only) {
    const auto copy = [](auto ids) { return std::vector(ids.begin(), ids.end()); };
    replacement.change = {change.article,
                          change.key,
                          replacement.before,
                          copy(catalogue.links(change.article)),
                          copy(catalogue.aliases(change.article)),
                          copy(catalogue.tags_of(change.article))};
  }
  return replacement;
}

void follow_with(Replacement& replacement, Change change) {
  if (change.revision_only) {
    replacement.change.record->revision = change.record->revision;
    return;
  }
  replacement.lapsed = replacement.lapsed || !change.record || !change.record->is_article();
  change.reindexed = change.reindexed || replacement.change.reindexed;
  replacement.change = std::move(change);
}

void change_metadata(const MetadataChange& change, State& state, Delta& delta) {
  for (const auto& [name, value] : change.bookmarks) {
    std::string& bookmark = state.bookmarks[name];
    delta.changed |= std::exchange(bookmark, value) != value;
    if (value.empty()) state.bookmarks.erase(name);
  }
  for (const std::string& lemma : change.removed_words) delta.changed |= state.removed_words.insert(lemma).second;
  if (!change.lexicons) return;
  const auto file_of = [](const AttachedLexicon& lexicon) { return std::pair(lexicon.name, lexicon.file); };
  std::ranges::set_symmetric_difference(state.lexicons, *change.lexicons, std::back_inserter(delta.lexicons), {},
                                        file_of, file_of);
  state.lexicons = *change.lexicons;
  delta.changed = true;
}

void write_records(EpochChanges& epoch, std::span<const std::uint32_t> lengths, TableChanges& table, Totals& totals,
                   Delta& delta) {
  for (Replacement& replacement : epoch.replacements) {
    std::optional<Record>& record = replacement.change.record;
    if (const TextId text = replacement.text(); text != replacement.text_before()) {
      if (text != kNo<TextId>) record->tokens = lengths[raw(text) - raw(epoch.before->next_text)];
      delta.articles.push_back(replacement.change.article);
      delta.tokens += std::max({replacement.before ? replacement.before->tokens : 0, record ? record->tokens : 0, 1U});
    }
    if (replacement.before) totals.remove(*replacement.before);
    if (record) totals.add(*record);
    table.set(raw(replacement.change.article), record.has_value(), record ? object_bytes(*record) : Bytes());
  }
}

}  // namespace

EpochChanges::EpochChanges(AdmittedEpoch epoch, SharedState state, const Parallel& parallel)
    : admitted(std::move(epoch)), before(std::move(state)) {
  std::vector<Change> changes = std::move(admitted.changes);
  std::vector<std::uint64_t> articles;
  for (const Change& change : changes) articles.push_back(raw(change.article));
  replacements.reserve(changes.size());
  for (const std::uint32_t place : sorted_order(articles)) {
    if (replacements.empty() || replacements.back().change.article != changes[place].article) {
      replacements.push_back(first_replacement(changes[place], before->catalogue));
    }
    follow_with(replacements.back(), std::move(changes[place]));
  }

  const auto article_of = [](const Replacement& replacement) { return replacement.change.article; };
  const auto is_gone = [&](const TextToIndex& text) {
    return std::ranges::lower_bound(replacements, text.article, {}, article_of)->text() != text.id;
  };
  parallel(admitted.batches.size(), 1, [&](std::size_t i, std::size_t) {
    NewTexts& batch = admitted.batches[i];
    if (replacements.size() < changes.size()) std::erase_if(batch.texts, is_gone);
    batch.index = index_texts(batch.texts, batch.forms);
  });
}

ExactEpoch apply_epoch(EpochChanges epoch, IndexChanges index, CountChanges counts, LinkChanges links,
                       Workspace& workspace, const Parallel& parallel) {
  const Catalogue& before = epoch.before->catalogue;
  const auto state = std::make_shared<State>(*epoch.before);
  Delta delta{.words = std::move(counts.words), .bulk = epoch.admitted.extent.bytes >= kBulkBytes};
  for (const MetadataChange& change : epoch.admitted.metadata) change_metadata(change, *state, delta);
  epoch.admitted.batches.clear();
  state->next_text = epoch.admitted.next_text;
  state->totals = links.totals;
  state->totals.words += counts.words_gained;

  CatalogueChanges& tables = epoch.admitted.new_names;
  for (CatalogueChanges* branch : {&index.tables, &counts.tables, &links.tables}) tables.join(std::move(*branch));
  write_records(epoch, counts.lengths, tables[CatalogueTable::kRecords], state->totals, delta);
  state->catalogue = Catalogue(tables.apply(before.layers(), workspace));
  state->set_segments(std::move(index.segments));
  delta.changed = delta.changed || state->catalogue.layers() != before.layers();

  auto [gained, relinked] = compare_links(before, state->catalogue, links, parallel);
  state->totals.links += gained;
  delta.relinked = std::move(relinked);
  // An import changes the store as much as the texts of the articles that it reaches would.
  if (links.imported) delta.tokens += state->totals.tokens / state->totals.articles * delta.relinked.size();
  return {epoch.admitted.extent, state, std::move(delta)};
}

}  // namespace freshet
