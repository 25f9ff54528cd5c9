#include "engine/indexing/admit.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace freshet {
namespace {

// Ids below this take one or two bytes in a text.
constexpr std::uint32_t kShortIds = 1 << 14;

// The dictionaries are far larger than the processor's caches, so an entry is fetched this many forms early.
constexpr std::size_t kEntriesAhead = 16;

TextKept text_kept(RecordKind kind, bool words_only) {
  if (kind != RecordKind::kArticle) return TextKept::kNone;
  return words_only ? TextKept::kWords : TextKept::kAll;
}

// The numbers of a batch's forms, with the commonest first if they are to be `sorted`.
std::vector<FormNumber> numbers_of_forms(const TokenizedBatch& batch, bool sorted) {
  std::vector<FormNumber> numbers(batch.forms.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  if (!sorted) return numbers;
  std::vector<std::uint32_t> counts(numbers.size());
  for (const FormNumber number : batch.texts) ++counts[number];
  std::ranges::stable_sort(numbers, std::greater(), [&](FormNumber number) { return counts[number]; });
  return numbers;
}

void add(const RecordCounts& counts, VerdictCounts& total) {
  total.stored += counts.stored;
  total.replaced += counts.replaced;
  total.unchanged += counts.unchanged;
  total.outdated += counts.outdated;
  total.removed += counts.removed;
}

}  // namespace

Admission::Caches::Caches(const Catalogue& catalogue, std::pmr::memory_resource* memory)
    : keys(catalogue, CatalogueTable::kKeyTexts, memory),
      titles(catalogue, CatalogueTable::kTitleTexts, memory),
      tags(catalogue, CatalogueTable::kTagTexts, memory),
      forms(catalogue, CatalogueTable::kFormTexts, memory),
      words(catalogue, CatalogueTable::kWordTexts, memory) {}

Admission::Admission(const State& first, std::uint64_t cache_bytes, std::pmr::memory_resource* memory)
    : memory_(memory),
      caches_(first.catalogue, memory),
      cache_bytes_(cache_bytes),
      removed_words_(first.removed_words),
      next_text_(first.next_text) {}

std::optional<AdmittedEpoch> Admission::admit_batch(TokenizedBatch batch, const State& recent, SequenceNumber next) {
  BatchHeader& header = batch.header;
  if (full_ && next == header.sequence) caches_ = Caches(recent.catalogue, memory_);
  if (header.begins_prune) sent_.clear();
  if (!header.skip || !header.skip()) {
    remove_words(header.metadata.removed_words, recent.catalogue);
    const RecordCounts counts = admit_entries(batch, recent);
    add(counts, verdicts_);
    if (header.proceed && !header.proceed(counts)) header.metadata.bookmarks.clear();
    epoch_.metadata.push_back(std::move(header.metadata));
  }
  full_ = caches_.bytes() > cache_bytes_;

  epoch_.extent.add(header);
  if (!header.boundary) return std::nullopt;
  epoch_.next_text = next_text_;
  return std::exchange(epoch_, {.new_names = CatalogueChanges(memory_)});
}

void Admission::remove_words(std::span<const std::string> lemmas, const Catalogue& catalogue) {
  if (lemmas.empty()) return;
  std::set<WordId> ids;
  for (const std::string& lemma : lemmas) {
    removed_words_.insert(lemma);
    ids.insert(caches_.words.id_of(lemma, catalogue, epoch_.new_names));
  }
  for (IndexedForm& form : caches_.forms.values()) form.removed = form.removed || ids.contains(form.word);
}

RecordCounts Admission::admit_entries(TokenizedBatch& batch, const State& recent) {
  const BatchHeader& header = batch.header;
  RecordCounts counts;
  NewTexts added;
  std::vector<const TokenizedEntry*> texts;
  for (std::size_t i = 0; i < batch.entries.size(); ++i) {
    Latest& latest = latest_of(batch.entries[i], recent.catalogue);
    const Ruling ruling = judge(batch.entries[i], latest, header);
    const bool displaces = latest.is_live && ruling.verdict == Verdict::kReplaces;
    const bool is_tie = displaces && latest.version->revision == ruling.offered.revision;
    const Offer offer{.index = i,
                      .key = batch.entries[i].key,
                      .displaces = displaces,
                      .is_tie = is_tie,
                      .is_first_revision = displaces && !is_tie && latest.version->revision == 0,
                      .is_outdated = ruling.verdict == Verdict::kOutdated};
    if (header.consent && !header.consent(offer)) break;
    std::optional<Change> change = apply(batch.entries[i], ruling, latest, counts);
    if (!change) continue;
    if (change->record && !change->revision_only) {
      std::optional<TokenizedEntry>& tokenized = batch.tokenized[i];
      if (!tokenized) tokenized = tokenize_entry(batch.entries[i], recent.lemmatizer(), batch);
      name_titles(*change, *tokenized, batch.titles, recent.catalogue);
      if (change->record->is_article()) {
        change->record->text = std::exchange(next_text_, TextId{raw(next_text_) + 1});
        added.texts.push_back({change->record->text, change->article,
                               static_cast<std::uint32_t>(tokenized->content.low),
                               name_tags(*change, *tokenized, recent.catalogue)});
        texts.push_back(&*tokenized);
      }
    }
    epoch_.changes.push_back(std::move(*change));
  }
  if (texts.empty()) return counts;

  added.forms = name_forms(batch, recent);
  added.numbers = std::move(batch.texts);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    added.texts[i].forms = std::span(added.numbers).subspan(texts[i]->first_form, texts[i]->form_count);
  }
  epoch_.batches.push_back(std::move(added));
  return counts;
}

Admission::Latest& Admission::latest_of(const Entry& entry, const Catalogue& catalogue) {
  const auto load = [&](ArticleId id, bool is_new) {
    const std::optional<Record> record = is_new ? std::nullopt : catalogue.record(id);
    if (!record) return Latest{id};
    return Latest{id, record->is_live(),
                  Version{record->source, record->revision, text_kept(record->kind, record->words_only)}};
  };
  const auto probe = StringIndex::Probe::of(entry.key);
  const std::uint32_t place = caches_.keys.intern(entry.key, probe, catalogue, epoch_.new_names, load);
  return caches_.keys.values()[place];
}

Admission::Ruling Admission::judge(const Entry& entry, const Latest& latest, const BatchHeader& header) const {
  Version offered{entry.source, entry.article.revision, text_kept(entry.kind, entry.words_only)};
  if (header.edits && offered.revision == 0 && entry.kind != RecordKind::kTombstone && latest.version) {
    offered.revision = latest.version->revision;
  }
  const Precedence precedence = header.replaces_stored && !was_sent(latest.id) ? Precedence::kAlways : entry.precedence;
  return {offered, admit(latest.version, offered, precedence)};
}

std::optional<Change> Admission::apply(const Entry& entry, const Ruling& ruling, Latest& latest, RecordCounts& counts) {
  const auto& [offered, verdict] = ruling;
  auto& [id, is_live, version] = latest;
  if (sent_.size() <= raw(id)) sent_.resize(2 * std::size_t{raw(id)} + 1);
  sent_[raw(id)] = true;

  if (entry.erases) {
    if (std::exchange(is_live, false)) ++counts.removed;
    version.reset();
    return Change{id, entry.key};
  }
  if (entry.kind == RecordKind::kBlank) ++counts.skipped;
  if (verdict != Verdict::kReplaces) ++(verdict == Verdict::kOutdated ? counts.outdated : counts.unchanged);
  if (verdict == Verdict::kOutdated || verdict == Verdict::kUnchanged) return std::nullopt;

  version = offered;
  const Record record{.source = offered.source,
                      .revision = offered.revision,
                      .kind = entry.kind,
                      .case_sensitive = entry.article.case_sensitive_titles,
                      .words_only = entry.words_only};
  if (verdict == Verdict::kNewRevision)
    return Change{.article = id, .key = entry.key, .record = record, .revision_only = true};
  if (record.is_live()) ++counts.stored;
  if (is_live) ++(record.is_live() ? counts.replaced : counts.removed);
  is_live = record.is_live();
  return Change{
      .article = id, .key = entry.key, .record = record, .reindexed = entry.precedence == Precedence::kReindex};
}

void Admission::name_titles(Change& change, const TokenizedEntry& tokenized, const StringIndex& titles,
                            const Catalogue& catalogue) {
  const auto id_of = [&](std::uint32_t number) {
    if (number == TokenizedEntry::kNoTitle) return kNo<TitleId>;
    return caches_.titles.id_of(titles[number], catalogue, epoch_.new_names);
  };
  const auto ids_of = [&](std::span<const std::uint32_t> numbers) {
    std::vector<TitleId> ids(numbers.size());
    std::ranges::transform(numbers, ids.begin(), id_of);
    std::ranges::sort(ids);
    return ids;
  };
  change.record->content = tokenized.content;
  change.record->title = id_of(tokenized.title);
  change.record->redirect = id_of(tokenized.redirect);
  change.links = ids_of(tokenized.links);
  change.aliases = ids_of(tokenized.aliases);
  for (std::size_t i = 0; i < tokenized.name_keys.size(); ++i) {
    const TitleId title = i == 0 ? change.record->title : id_of(tokenized.aliases[i - 1]);
    if (title != kNo<TitleId>)
      epoch_.new_names[CatalogueTable::kNameKeys].put(pair_key(tokenized.name_keys[i], raw(title)));
  }
}

// Returns all labels of the article's text.
std::vector<Label> Admission::name_tags(Change& change, const TokenizedEntry& tokenized, const Catalogue& catalogue) {
  for (const std::string& tag : tokenized.tags)
    change.tags.push_back(caches_.tags.id_of(tag, catalogue, epoch_.new_names));
  std::ranges::sort(change.tags);
  return labels_of(tokenized.title_terms, change.tags);
}

std::vector<IndexedForm> Admission::name_forms(const TokenizedBatch& batch, const State& recent) {
  const std::vector<FormNumber> numbers = numbers_of_forms(batch, caches_.forms.size() < kShortIds);
  std::vector<std::uint32_t> places(numbers.size());
  std::vector<FormNumber> unclassified;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i + kEntriesAhead < numbers.size()) caches_.forms.prefetch(batch.forms.probe_of(numbers[i + kEntriesAhead]));
    const FormNumber number = numbers[i];
    places[number] = caches_.forms.intern(batch.forms[number], batch.forms.probe_of(number), recent.catalogue,
                                          epoch_.new_names, [&](FormId id, bool is_new) {
                                            if (is_new) unclassified.push_back(number);
                                            return is_new ? IndexedForm{id} : recall(id, recent.catalogue);
                                          });
  }
  // A form is lemmatised once in the life of a store. Its word is looked up a few forms later, when that is in the
  // cache.
  const Lemmatizer lemmatizer = recent.lemmatizer();
  const std::span<IndexedForm> known = caches_.forms.values();
  std::array<std::string, kEntriesAhead> keys;
  for (std::size_t i = 0; i < unclassified.size() + kEntriesAhead; ++i) {
    std::string& key = keys[i % kEntriesAhead];
    if (i >= kEntriesAhead) {
      const FormNumber number = unclassified[i - kEntriesAhead];
      known[places[number]] = classify(known[places[number]].id, batch.forms[number], key, recent);
    }
    if (i >= unclassified.size()) continue;
    key = word_key_of(batch.forms[unclassified[i]], lemmatizer);
    caches_.words.prefetch(StringIndex::Probe::of(key));
  }
  std::vector<IndexedForm> forms(places.size());
  std::ranges::transform(places, forms.begin(), [&](std::uint32_t place) { return known[place]; });
  return forms;
}

IndexedForm Admission::classify(FormId id, std::string_view form, std::string_view word_key, const State& recent) {
  const WordId word =
      word_key.empty() ? kNo<WordId> : caches_.words.id_of(word_key, recent.catalogue, epoch_.new_names);
  const FormClass found = class_of(form, word_key, word, recent.settings.slots);
  epoch_.new_names[CatalogueTable::kFormClasses].put(raw(id), object_bytes(found));
  if (found.kind() == FormKind::kContent) {
    epoch_.new_names[CatalogueTable::kWordForms].put(pair_key(raw(word), raw(id)));
  }
  return {id, word, found.kind(), removed_words_.contains(word_key)};
}

IndexedForm Admission::recall(FormId id, const Catalogue& catalogue) const {
  const FormClass found = catalogue.table(CatalogueTable::kFormClasses).get<FormClass>(raw(id)).value();
  const bool may_be_removed = !removed_words_.empty() && found.kind() == FormKind::kContent;
  return {id, found.word, found.kind(), may_be_removed && removed_words_.contains(catalogue.words().text(found.word))};
}

}  // namespace freshet
