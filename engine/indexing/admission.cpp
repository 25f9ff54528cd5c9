#include "engine/indexing/admission.hpp"

#include <algorithm>
#include <utility>

#include "engine/indexing/tokenizing.hpp"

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

void Admission::admit(Batch& batch, const State& recorded, Ticket next) {
  if (full_ && next == batch.ticket) caches_ = Caches(recorded.catalogue);
  if (stopped_) {
    batch.entries.clear();
    batch.tokenized = {};
  }
  remove_words(batch, recorded.catalogue);

  std::vector<const TokenizedEntry*> texts;
  for (std::size_t i = 0; i < batch.entries.size(); ++i) {
    auto change = judge(batch.entries[i], batch, recorded.catalogue);
    if (!change) continue;
    if (change->record && !change->revision_only) {
      auto& tokenized = batch.tokenized.entries[i];
      if (!tokenized) tokenized = tokenize_entry(batch.entries[i], recorded.settings, batch.tokenized);
      complete(*change, *tokenized, batch, recorded.catalogue);
      if (change->record->is_article()) texts.push_back(&*tokenized);
    }
    batch.changes.push_back(std::move(*change));
  }
  for (std::size_t i = 0; i < texts.size(); ++i) {
    batch.texts[i].tokens = std::span(batch.tokenized.tokens).subspan(texts[i]->first_token, texts[i]->token_count);
  }
  name_forms(batch, recorded);

  if (const auto proceed = std::exchange(batch.parcel.proceed, {})) stopped_ = stopped_ || !proceed();
  if (stopped_) batch.parcel.bookmarks.clear();
  full_ = caches_.keys.bytes() + caches_.titles.bytes() + caches_.forms.bytes() + caches_.words.bytes() > cache_bytes_;
}

void Admission::remove_words(Batch& batch, const Catalogue& catalogue) {
  if (batch.amendment.removed_words.empty()) return;
  std::set<WordId> ids;
  for (const std::string& lemma : batch.amendment.removed_words) {
    removed_words_.insert(lemma);
    ids.insert(caches_.words.id_of(lemma, catalogue, batch.new_names));
  }
  for (IndexedForm& form : caches_.forms.values()) form.removed = form.removed || ids.contains(form.word);
}

std::optional<Change> Admission::judge(const Entry& entry, Batch& batch, const Catalogue& catalogue) {
  const auto load = [&](ArticleId id, bool is_new) {
    return Standing{id, is_new ? std::nullopt : catalogue.record(id)};
  };
  const auto place =
      caches_.keys.intern(entry.key, StringIndex::Probe::of(entry.key), catalogue, batch.new_names, load);
  auto& [id, latest] = caches_.keys.values()[place];
  if (sent_.size() <= raw(id)) sent_.resize(2 * std::size_t{raw(id)} + 1);
  sent_[raw(id)] = true;

  const std::uint64_t revision = entry.article.revision;
  const bool was_live = latest && latest->is_live();
  if (latest && entry.effect == Entry::Effect::kByRevision && revision < latest->revision) {
    ++verdicts_.outdated;
    return std::nullopt;
  }
  if (entry.effect == Entry::Effect::kErase) {
    if (was_live) ++verdicts_.removed;
    latest.reset();
    return Change{id, entry.key};
  }
  if (latest && latest->source == entry.source && entry.effect != Entry::Effect::kReindex) {
    ++verdicts_.unchanged;
    if (std::exchange(latest->revision, revision) == revision) return std::nullopt;
    return Change{.article = id, .key = entry.key, .record = Record{.revision = revision}, .revision_only = true};
  }
  latest = Record{.source = entry.source,
                  .revision = revision,
                  .kind = entry.kind,
                  .case_sensitive = entry.article.case_sensitive_titles};
  if (latest->is_live() || was_live) ++(latest->is_live() ? verdicts_.stored : verdicts_.removed);
  return Change{
      .article = id, .key = entry.key, .record = latest, .reindexed = entry.effect == Entry::Effect::kReindex};
}

void Admission::complete(Change& change, const TokenizedEntry& tokenized, Batch& batch, const Catalogue& catalogue) {
  const auto id_of = [&](std::uint32_t number) {
    if (number == TokenizedEntry::kNoTitle) return kNo<TitleId>;
    return caches_.titles.id_of(batch.tokenized.titles[number], catalogue, batch.new_names);
  };
  const auto ids_of = [&](std::span<const std::uint32_t> numbers) {
    std::vector<TitleId> ids(numbers.size());
    std::ranges::transform(numbers, ids.begin(), id_of);
    std::ranges::sort(ids);
    return ids;
  };
  Record& record = *change.record;
  record.content = tokenized.content;
  record.title = id_of(tokenized.title);
  record.redirect = id_of(tokenized.redirect);
  change.links = ids_of(tokenized.links);
  change.aliases = ids_of(tokenized.aliases);
  if (!record.is_article()) return;
  record.text = std::exchange(next_text_, TextId{raw(next_text_) + 1});
  batch.texts.push_back({record.text, change.article});
}

void Admission::name_forms(Batch& batch, const State& recorded) {
  const TokenizedEntries& tokenized = batch.tokenized;
  const Catalogue& catalogue = recorded.catalogue;
  const Lemmatizer lemmatizer = recorded.lemmatizer();
  std::vector<std::string_view> texts(tokenized.forms.size());
  for (std::uint32_t i = 0; i < texts.size(); ++i) texts[i] = tokenized.forms[i];
  for (const auto& [number, composed] : tokenized.composed_forms) texts[number] = composed;
  std::vector<StringIndex::Probe> probes(texts.size());
  std::ranges::transform(texts, probes.begin(), StringIndex::Probe::of);

  std::vector<std::uint32_t> places(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    constexpr std::size_t kAhead = 16;
    if (i + kAhead < probes.size()) caches_.forms.prefetch(probes[i + kAhead]);
    places[i] = caches_.forms.intern(texts[i], probes[i], catalogue, batch.new_names, [&](FormId id, bool is_new) {
      const std::string lemma = lemmatizer.lemma(texts[i]);
      if (lemma.empty()) return IndexedForm{id};
      const WordId word = caches_.words.id_of(lemma, catalogue, batch.new_names);
      if (is_new) batch.new_names[CatalogueTable::kWordForms].put(pair_key(raw(word), raw(id)));
      return IndexedForm{id, word, IndexVector::of(lemma, recorded.settings.slots), removed_words_.contains(lemma)};
    });
  }
  batch.forms.resize(places.size());
  std::ranges::transform(places, batch.forms.begin(),
                         [&](std::uint32_t place) { return caches_.forms.values()[place]; });
}

}  // namespace freshet
