#include "engine/indexing/recorder.hpp"

#include <algorithm>
#include <utility>

#include "engine/indexing/counts.hpp"
#include "engine/indexing/link_changes.hpp"
#include "engine/indexing/records.hpp"
#include "engine/indexing/text_changes.hpp"

namespace freshet {
namespace {

TextId text_of(const std::optional<Record>& record) { return record ? record->text : kNo<TextId>; }
std::uint32_t tokens_of(const std::optional<Record>& record) { return record ? record->tokens : 0; }

class Recorder {
 public:
  Recorder(const Draft& draft, State& state, Workspace& workspace, const Parallel& parallel)
      : batches_(draft.batches), state_(state), workspace_(workspace), parallel_(parallel) {
    delta_.bulk = draft.bytes >= kBulkBytes;
  }

  Delta run() && {
    for (const SharedBatch& batch : batches_) amend(*batch);
    const Catalogue before = state_.catalogue;
    in_parallel(
        parallel_, [&] { state_.texts = with_new_texts(state_.texts, batches_, workspace_); },
        [&] { write_records(before); },
        [&] {
          for (const SharedBatch& batch : batches_) counts_.add(*batch);
        });
    const std::vector<TextId> retracted = retract_old_texts();
    in_parallel(
        parallel_,
        [&] { state_.texts = without_texts(state_.texts, retracted, changes_[CatalogueTable::kDeadRows], workspace_); },
        [&] { delta_.words = counts_.write(before, changes_, state_.totals); });
    state_.catalogue = Catalogue(changes_.apply(before.layers(), workspace_));
    count_links(before);
    delta_.changed = delta_.changed || state_.catalogue.layers() != before.layers();
    return std::move(delta_);
  }

 private:
  void amend(const Batch& batch) {
    for (const auto& [name, value] : batch.parcel.bookmarks) {
      const auto known = state_.bookmarks.find(name);
      if (value == (known == state_.bookmarks.end() ? "" : known->second)) continue;
      delta_.changed = true;
      value.empty() ? void(state_.bookmarks.erase(known)) : void(state_.bookmarks[name] = value);
    }
    for (const std::string& lemma : batch.amendment.removed_words) {
      delta_.changed |= state_.removed_words.insert(lemma).second;
    }
    if (batch.amendment.lexicons) attach(*batch.amendment.lexicons);
    if (batch.index.rows.size() > 1) state_.next_text = TextId{raw(batch.index.rows.rbegin()[1].id) + 1};
  }

  void attach(const std::vector<AttachedLexicon>& lexicons) {
    const auto file_of = [](const AttachedLexicon& lexicon) { return std::pair(lexicon.name, lexicon.file); };
    std::ranges::set_symmetric_difference(state_.lexicons, lexicons, std::back_inserter(delta_.lexicons), {}, file_of,
                                          file_of);
    state_.lexicons = lexicons;
    delta_.changed = true;
  }

  void write_records(const Catalogue& before) {
    for (const SharedBatch& batch : batches_) changes_.append(std::exchange(batch->new_names, {}));
    replacements_ = replacements_of(batches_, before);
    RecordChanges records(before, changes_, state_.totals);
    records.replace(replacements_);
    for (const SharedBatch& batch : batches_) {
      if (batch->amendment.imported_links) imported_ += records.import(batch->amendment.imported_links(before));
    }
    causes_ = std::move(records).take_causes();
  }

  std::vector<TextId> retract_old_texts() {
    std::vector<TextId> retracted;
    for (const auto& [change, before, lapsed, overtaken] : replacements_) {
      for (const TextId text : overtaken) counts_.retract(state_.texts, text, {});
      retracted.insert(retracted.end(), overtaken.begin(), overtaken.end());
      const TextId text = text_of(change.record);
      if (text == text_of(before)) continue;
      delta_.articles.push_back(change.article);
      delta_.tokens += std::max({tokens_of(before), tokens_of(change.record), 1U});
      if (text_of(before) == kNo<TextId>) continue;
      const bool comparable = text != kNo<TextId> && !change.reindexed;
      counts_.retract(state_.texts, before->text, comparable ? state_.texts.forms(text) : std::vector<FormId>());
      retracted.push_back(before->text);
    }
    return retracted;
  }

  void count_links(const Catalogue& before) {
    auto [gained, relinked] = compare_links(before, state_.catalogue, causes_, parallel_);
    state_.totals.links += gained;
    delta_.relinked = std::move(relinked);
    // An import changes the store as much as the texts of the articles that it reaches would.
    if (imported_ > 0) delta_.tokens += state_.totals.tokens / state_.totals.articles * delta_.relinked.size();
  }

  std::span<const SharedBatch> batches_;
  State& state_;
  Workspace& workspace_;
  const Parallel& parallel_;
  LayerChanges<CatalogueTable> changes_;
  CountChanges counts_;
  std::vector<Replacement> replacements_;
  LinkCauses causes_;
  std::size_t imported_ = 0;
  Delta delta_;
};

}  // namespace

Delta record_draft(const Draft& draft, State& state, Workspace& workspace, const Parallel& parallel) {
  return Recorder(draft, state, workspace, parallel).run();
}

}  // namespace freshet
