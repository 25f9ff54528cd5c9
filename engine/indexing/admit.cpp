#include "engine/indexing/admit.hpp"

#include <algorithm>
#include <utility>

namespace freshet {

Admission::Caches::Caches(const Catalogue& catalogue)
    : keys(catalogue, CatalogueTable::kKeyTexts),
      titles(catalogue, CatalogueTable::kTitleTexts),
      forms(catalogue, CatalogueTable::kFormTexts),
      words(catalogue, CatalogueTable::kWordTexts) {}

Admission::Admission(const State& first, std::uint64_t cache_bytes)
    : caches_(first.catalogue),
      cache_bytes_(cache_bytes),
      removed_words_(first.removed_words),
      next_text_(first.next_text) {}

std::optional<AdmittedEpoch> Admission::admit_batch(TokenizedBatch batch, const State& recent, SequenceNumber next) {
  BatchHeader& header = batch.header;
  if (full_ && next == header.sequence) caches_ = Caches(recent.catalogue);
  if (header.begins_prune) sent_.clear();
  if (!header.skip || !header.skip()) {
    remove_words(header.metadata.removed_words, recent.catalogue);
    admit_entries(batch, recent);
    if (header.proceed && !header.proceed()) header.metadata.bookmarks.clear();
    epoch_.metadata.push_back(std::move(header.metadata));
  }
  full_ = caches_.keys.bytes() + caches_.titles.bytes() + caches_.forms.bytes() + caches_.words.bytes() > cache_bytes_;

  epoch_.extent.add(header);
  if (!header.boundary) return std::nullopt;
  epoch_.next_text = next_text_;
  return std::exchange(epoch_, {});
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

void Admission::admit_entries(TokenizedBatch& batch, const State& recent) {
  NewTexts added;
  std::vector<const TokenizedEntry*> texts;
  for (std::size_t i = 0; i < batch.entries.size(); ++i) {
    std::optional<Change> change = judge(batch.entries[i], batch.header.replaces_stored, recent.catalogue);
    if (!change) continue;
    if (change->record && !change->revision_only) {
      std::optional<TokenizedEntry>& tokenized = batch.tokenized[i];
      if (!tokenized) tokenized = tokenize_entry(batch.entries[i], recent.settings, batch);
      name_titles(*change, *tokenized, batch.titles, recent.catalogue);
      if (change->record->is_article()) {
        change->record->text = std::exchange(next_text_, TextId{raw(next_text_) + 1});
        added.texts.push_back({change->record->text, change->article});
        texts.push_back(&*tokenized);
      }
    }
    epoch_.changes.push_back(std::move(*change));
  }
  if (texts.empty()) return;

  added.forms = name_forms(batch, recent);
  added.tokens = std::move(batch.tokens);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    added.texts[i].tokens = std::span(added.tokens).subspan(texts[i]->first_token, texts[i]->token_count);
  }
  epoch_.batches.push_back(std::move(added));
}

std::optional<Change> Admission::judge(const Entry& entry, bool replaces_stored, const Catalogue& catalogue) {
  const auto load = [&](ArticleId id, bool is_new) {
    const std::optional<Record> record = is_new ? std::nullopt : catalogue.record(id);
    return record ? Latest{id, record->is_live(), Version{record->source, record->revision}} : Latest{id};
  };
  const auto probe = StringIndex::Probe::of(entry.key);
  const std::uint32_t place = caches_.keys.intern(entry.key, probe, catalogue, epoch_.new_names, load);
  auto& [id, is_live, version] = caches_.keys.values()[place];
  const Precedence precedence = replaces_stored && !was_sent(id) ? Precedence::kAlways : entry.precedence;
  if (sent_.size() <= raw(id)) sent_.resize(2 * std::size_t{raw(id)} + 1);
  sent_[raw(id)] = true;

  if (entry.erases) {
    if (std::exchange(is_live, false)) ++verdicts_.removed;
    version.reset();
    return Change{id, entry.key};
  }
  const Version offered{entry.source, entry.article.revision};
  const Verdict verdict = admit(version, offered, precedence);
  if (verdict != Verdict::kReplaces) ++(verdict == Verdict::kOutdated ? verdicts_.outdated : verdicts_.unchanged);
  if (verdict == Verdict::kOutdated || verdict == Verdict::kUnchanged) return std::nullopt;

  version = offered;
  const Record record{.source = offered.source,
                      .revision = offered.revision,
                      .kind = entry.kind,
                      .case_sensitive = entry.article.case_sensitive_titles};
  if (verdict == Verdict::kNewRevision) return Change{id, entry.key, record, {}, {}, /*revision_only=*/true};
  if (record.is_live() || is_live) ++(record.is_live() ? verdicts_.stored : verdicts_.removed);
  is_live = record.is_live();
  return Change{.article = id, .key = entry.key, .record = record, .reindexed = precedence == Precedence::kReindex};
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
}

// Only a form that the caches lack is lemmatised.
std::vector<IndexedForm> Admission::name_forms(const TokenizedBatch& batch, const State& recent) {
  const Catalogue& catalogue = recent.catalogue;
  const Lemmatizer lemmatizer = recent.lemmatizer();
  std::vector<std::string_view> texts(batch.forms.size());
  for (std::uint32_t i = 0; i < texts.size(); ++i) texts[i] = batch.forms[i];
  for (const auto& [number, composed] : batch.composed_forms) texts[number] = composed;
  std::vector<StringIndex::Probe> probes(texts.size());
  std::ranges::transform(texts, probes.begin(), StringIndex::Probe::of);

  std::vector<std::uint32_t> places(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    constexpr std::size_t kAhead = 16;
    if (i + kAhead < probes.size()) caches_.forms.prefetch(probes[i + kAhead]);
    places[i] = caches_.forms.intern(texts[i], probes[i], catalogue, epoch_.new_names, [&](FormId id, bool is_new) {
      const std::string lemma = lemmatizer.lemma(texts[i]);
      if (lemma.empty()) return IndexedForm{id};
      const WordId word = caches_.words.id_of(lemma, catalogue, epoch_.new_names);
      if (is_new) epoch_.new_names[CatalogueTable::kWordForms].put(pair_key(raw(word), raw(id)));
      return IndexedForm{id, word, IndexVector::of(lemma, recent.settings.slots), removed_words_.contains(lemma)};
    });
  }
  std::vector<IndexedForm> forms(places.size());
  std::ranges::transform(places, forms.begin(), [&](std::uint32_t place) { return caches_.forms.values()[place]; });
  return forms;
}

}  // namespace freshet
