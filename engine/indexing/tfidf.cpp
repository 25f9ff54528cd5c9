#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

#include "engine/indexing/epoch.hpp"
#include "engine/store/counts.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// The forms on each side of an edit that count as disturbed: about the default window.
constexpr std::size_t kMargin = 24;

// Frequent words were as a rule met early and have low ids, so an array serves most look-ups.
template <class Value>
class IdMap {
 public:
  IdMap(std::size_t low_ids, std::pmr::memory_resource* memory) : low_(low_ids, memory), high_(memory) {}

  Value& operator[](std::uint32_t id) {
    if (id >= low_.size()) return high_[id];
    return low_[id] ? *low_[id] : low_[id].emplace();
  }

  [[gnu::always_inline]] void prefetch(std::uint32_t id) const {
    __builtin_prefetch(low_.data() + std::min<std::size_t>(id, low_.size()), 1);
  }

  // In order of id, in which the tables that they are looked up in are read fastest.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t id = 0; id < low_.size(); ++id) {
      if (low_[id]) visit(id, *low_[id]);
    }
    std::pmr::vector<std::uint64_t> keys(high_.get_allocator());
    std::pmr::vector<Value> values(high_.get_allocator());
    keys.reserve(high_.size());
    values.reserve(high_.size());
    for (const auto& [id, value] : high_) {
      keys.push_back(pair_key(id, static_cast<std::uint32_t>(values.size())));
      values.push_back(value);
    }
    sort_keys(keys);
    for (const std::uint64_t key : keys) {
      visit(static_cast<std::uint32_t>(key >> 32), values[static_cast<std::uint32_t>(key)]);
    }
  }

 private:
  std::pmr::vector<std::optional<Value>> low_;
  boost::unordered_flat_map<std::uint32_t, Value, boost::hash<std::uint32_t>, std::equal_to<>,
                            std::pmr::polymorphic_allocator<std::pair<const std::uint32_t, Value>>>
      high_;
};

std::vector<FormId> forms_of(const TextToIndex& text, std::span<const IndexedForm> forms) {
  std::vector<FormId> ids;
  for (const FormNumber number : text.forms) ids.push_back(forms[number].id);
  return ids;
}

struct WordDelta {
  std::int64_t count = 0;
  std::int64_t turnover = 0;
  TextId last_retracted = kNo<TextId>;
  std::int32_t articles = 0;
  bool is_stop_word = false;
};

// What one epoch adds to the counts of forms and words, and takes from them.
class CountDeltas {
 public:
  // `forms` is the sum of the batches' distinct ones.
  CountDeltas(std::size_t forms, std::pmr::memory_resource* memory)
      : forms_(forms / 2, memory), words_(forms / 3, memory) {}

  void add(std::span<const IndexedForm> forms, const TermCounts& counts) {
    constexpr std::size_t kAhead = 24;
    for (std::size_t i = 0; i < forms.size(); ++i) {
      if (i + kAhead < forms.size()) forms_.prefetch(raw(forms[i + kAhead].id));
      forms_[raw(forms[i].id)] += counts.forms[i];
    }
    for (std::size_t i = 0; i < counts.words.size(); ++i) {
      if (i + kAhead < counts.words.size()) words_.prefetch(raw(counts.words[i + kAhead].id));
      const TermCounts::Word& counted = counts.words[i];
      WordDelta& word = words_[raw(counted.id)];
      word.is_stop_word = counted.is_stop_word;
      word.count += counted.count;
      word.articles += static_cast<std::int32_t>(counted.texts);
      word.turnover += counted.count;
    }
  }

  // For a text that is replaced by the one with `new_forms`, or by none. A word whose surroundings are the same in both
  // has no turnover.
  void retract(const Texts& texts, TextId text, std::span<const FormId> new_forms) {
    const FormTable& table = texts.form_table();
    const std::vector<FormId> forms = texts.forms(text);
    const std::size_t shorter = std::min(forms.size(), new_forms.size());
    std::size_t head = 0;
    while (head < shorter && forms[head] == new_forms[head]) ++head;
    std::size_t tail = 0;
    while (head + tail < shorter && forms.rbegin()[tail] == new_forms.rbegin()[tail]) ++tail;
    for (std::size_t i = 0; i < forms.size(); ++i) {
      --forms_[raw(forms[i])];
      const FormClass found = table[forms[i]];
      if (found.word == kNo<WordId>) continue;
      WordDelta& word = words_[raw(found.word)];
      word.is_stop_word = found.kind() == FormKind::kStopWord;
      word.count -= 1;
      word.articles -= std::exchange(word.last_retracted, text) != text ? 1 : 0;
      // The new text has added one for it.
      word.turnover += i + kMargin < head || i + tail >= forms.size() + kMargin ? -1 : 1;
    }
  }

  void write_forms(const Catalogue& before, TableChanges& table) const {
    const std::uint32_t known = before.forms().size();
    const TableStack counts = before.table(CatalogueTable::kForms);
    forms_.for_each([&](std::uint32_t id, std::int64_t delta) {
      if (delta == 0 && id < known) return;
      put_counts<1>(table, id, {(id < known ? get_counts<1>(counts.find(id).value())[0] : 0) + delta});
    });
  }

  void write_words(const Catalogue& before, CountChanges& changes) const {
    const std::uint32_t known = before.words().size();
    words_.for_each([&](std::uint32_t id, const WordDelta& delta) {
      const std::int64_t turnover = delta.is_stop_word ? 0 : std::max<std::int64_t>(delta.turnover, 0);
      if (delta.count == 0 && delta.articles == 0 && turnover == 0) return;
      const CatalogueTable table = delta.is_stop_word ? CatalogueTable::kStopWords : CatalogueTable::kWords;
      const WordEntry was = id < known ? word_entry(before.table(table).find(id)) : WordEntry{};
      // A removed word, which the retracted texts had but did not count.
      if (was.count == 0 && delta.count < 0) return;
      const std::uint64_t count = was.count + delta.count;
      if (count == 0) {
        changes.tables[table].erase(id);
      } else {
        put_counts<3>(changes.tables[table], id, {count, was.articles + delta.articles, was.turnover + turnover});
      }
      if (delta.is_stop_word) return;
      changes.words_gained += (count > 0 ? 1 : 0) - (was.count > 0 ? 1 : 0);
      changes.words.push_back(WordId{id});
    });
  }

 private:
  IdMap<std::int64_t> forms_;
  IdMap<WordDelta> words_;
};

}  // namespace

CountChanges count_epoch(const EpochChanges& epoch, Workspace& workspace) {
  const State& before = *epoch.before;
  const std::vector<NewTexts>& batches = epoch.admitted.batches;

  std::size_t forms = 0;
  for (const NewTexts& batch : batches) forms += batch.forms.size();
  CountDeltas deltas(forms, workspace.memory());
  CountChanges changes{.tables = CatalogueChanges(workspace.memory()),
                       .lengths = std::vector<std::uint32_t>(raw(epoch.admitted.next_text) - raw(before.next_text))};
  std::vector<std::pair<const TextToIndex*, const NewTexts*>> texts(changes.lengths.size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    deltas.add(batches[i].forms, batches[i].index.counts);
    for (std::size_t row = 0; row < batches[i].texts.size(); ++row) {
      const std::size_t place = raw(batches[i].texts[row].id) - raw(before.next_text);
      changes.lengths[place] = batches[i].index.rows[row].tokens;
      texts[place] = {&batches[i].texts[row], &batches[i]};
    }
  }
  for (const Replacement& replacement : epoch.replacements) {
    if (!replacement.retracts_text()) continue;
    std::vector<FormId> new_forms;
    if (replacement.text() != kNo<TextId> && !replacement.change.reindexed) {
      const auto [text, batch] = texts[raw(replacement.text()) - raw(before.next_text)];
      new_forms = forms_of(*text, batch->forms);
    }
    deltas.retract(before.texts, replacement.text_before(), new_forms);
  }
  deltas.write_forms(before.catalogue, changes.tables[CatalogueTable::kForms]);
  deltas.write_words(before.catalogue, changes);
  return changes;
}

}  // namespace freshet
