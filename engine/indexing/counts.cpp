#include "engine/indexing/counts.hpp"

#include <algorithm>

#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// The forms on each side of an edit that count as disturbed: about the default window.
constexpr std::size_t kMargin = 20;

// Visits the entries in order of id, in which the tables that they are looked up in are read fastest.
template <class Map, class Visit>
void for_each_in_order(const Map& map, Visit visit) {
  std::vector<std::uint64_t> keys;
  std::vector<typename Map::mapped_type> values;
  keys.reserve(map.size());
  values.reserve(map.size());
  for (const auto& [id, value] : map) {
    keys.push_back(pair_key(id, static_cast<std::uint32_t>(values.size())));
    values.push_back(value);
  }
  sort_keys(keys);
  for (const std::uint64_t key : keys) {
    visit(static_cast<std::uint32_t>(key >> 32), values[static_cast<std::uint32_t>(key)]);
  }
}

}  // namespace

void CountChanges::add(const Batch& batch) {
  for (std::size_t i = 0; i < batch.forms.size(); ++i) {
    FormChange& form = forms_[raw(batch.forms[i].id)];
    form.count += batch.index.form_counts[i];
    form.word = batch.forms[i].word;
  }
  for (const IndexedWord& indexed : batch.index.words) {
    WordChange& word = words_[raw(indexed.word)];
    word.count += indexed.count;
    word.articles += indexed.texts;
    word.turnover += indexed.count;
  }
}

void CountChanges::retract(const Texts& texts, TextId text, std::span<const FormId> new_forms) {
  for_each_term(texts.encoded_terms(text), [&](Term term) {
    WordChange& word = words_[raw(term.word)];
    word.count -= term.count;
    word.articles -= 1;
    word.turnover += term.count;
  });
  const std::vector<FormId> forms = texts.forms(text);
  const std::size_t shorter = std::min(forms.size(), new_forms.size());
  std::size_t head = 0;
  while (head < shorter && forms[head] == new_forms[head]) ++head;
  std::size_t tail = 0;
  while (head + tail < shorter && forms.rbegin()[tail] == new_forms.rbegin()[tail]) ++tail;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (forms[i] == kSentenceBreak) continue;
    FormChange& form = forms_[raw(forms[i])];
    form.count -= 1;
    form.undisturbed += i + kMargin < head || i + tail >= forms.size() + kMargin ? 1 : 0;
  }
}

std::vector<WordId> CountChanges::write(const Catalogue& before, LayerChanges<CatalogueTable>& changes,
                                        Totals& totals) {
  write_forms(before, changes[CatalogueTable::kForms]);
  TableChanges& table = changes[CatalogueTable::kWords];
  const std::uint32_t known = before.words().size();
  std::vector<WordId> changed;
  for_each_in_order(words_, [&](std::uint32_t id, const WordChange& change) {
    if (change.count == 0 && change.articles == 0 && change.turnover <= 0) return;
    WordEntry entry = id < known ? before.word(WordId{id}) : WordEntry{};
    totals.words -= entry.count > 0 ? 1 : 0;
    entry.count += change.count;
    entry.articles += change.articles;
    entry.turnover += std::max<std::int64_t>(change.turnover, 0);
    totals.words += entry.count > 0 ? 1 : 0;
    entry.count > 0 ? table.put(id, object_bytes(entry)) : table.erase(id);
    changed.push_back(WordId{id});
  });
  return changed;
}

void CountChanges::write_forms(const Catalogue& before, TableChanges& table) {
  const std::uint32_t known = before.forms().size();
  for_each_in_order(forms_, [&](std::uint32_t id, const FormChange& change) {
    if (change.undisturbed > 0) {
      const auto word = words_.find(raw(change.word));
      if (word != words_.end()) word->second.turnover -= 2 * std::int64_t{change.undisturbed};
    }
    if (change.count == 0 && id < known) return;
    FormEntry entry = id < known ? before.form(FormId{id}) : FormEntry{.word = change.word};
    entry.count += change.count;
    table.put(id, object_bytes(entry));
  });
}

}  // namespace freshet
