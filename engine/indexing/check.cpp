// Verifies every checksum, and recounts all exact state from the stored articles. What engine/store/analysis.hpp
// describes is taken as the store has it, since another system's libraries may have written it.

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "engine/indexing/batch.hpp"
#include "engine/store/fingerprint.hpp"
#include "engine/store/state.hpp"
#include "engine/workers.hpp"
#include "freshet/errors.hpp"

namespace freshet {
namespace {

void require_recount(const State& state, bool agree, std::string_view what) {
  if (!agree) throw StoreError(fmt::format("{} is damaged: {} differ from a recount", state.folder.string(), what));
}

// A set, as the sum of its members' hashes: two that are walked in different orders can be compared in no memory.
class SetHash {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    const std::uint64_t member[] = {static_cast<std::uint64_t>(numbers)...};
    sum_ += hash64(std::as_bytes(std::span(member)));
  }
  void operator+=(SetHash other) { sum_ += other.sum_; }
  bool operator==(const SetHash&) const = default;

 private:
  std::uint64_t sum_ = 0;
};

// The dictionaries, titles, links and totals, against the records.
class RecordAudit {
 public:
  explicit RecordAudit(const State& state) : state_(state), catalogue_(state.catalogue) {}

  void run() {
    check_dictionary(catalogue_.keys());
    check_dictionary(catalogue_.titles());
    check_dictionary(catalogue_.tags());
    check_dictionary(catalogue_.forms());
    check_dictionary(catalogue_.words());
    catalogue_.for_each_record([&](ArticleId id, const Record& record) { recount(id, record); });
    recount_imported_links();
    for (const auto& [table, expected] : pairs_) {
      SetHash stored;
      catalogue_.table(table).scan([&](Key pair, Bytes) { stored.add(pair); });
      require(stored == expected, "the indexes of titles and links");
    }
    std::vector<bool> has_key(catalogue_.titles().size());
    catalogue_.table(CatalogueTable::kNameKeys).scan([&](Key pair, Bytes) {
      require((pair & ~0U) < has_key.size(), "the keys of titles");
      has_key[pair & ~0U] = true;
    });
    for (std::uint32_t title = 0; title < has_key.size(); ++title) check_naming(TitleId{title}, has_key[title]);
    require(totals_ == state_.totals, "the totals");
  }

 private:
  void require(bool agree, std::string_view what) const { require_recount(state_, agree, what); }

  template <class Id>
  void check_dictionary(const Dictionary<Id>& dictionary) const {
    dictionary.for_each(
        [&](Id id, std::string_view text) { require(dictionary.find(text) == id, "the dictionaries"); });
  }

  void recount(ArticleId id, const Record& record) {
    totals_.add(record);
    totals_.links += state_.links().targets(id).size();
    const auto expect = [&](CatalogueTable table, TitleId title) {
      if (title != kNo<TitleId>) pairs_[table].add(pair_key(raw(title), raw(id)));
    };
    expect(CatalogueTable::kClaims, record.title);
    expect(CatalogueTable::kRedirectsTo, record.redirect);
    for (const TitleId alias : catalogue_.aliases(id)) expect(CatalogueTable::kClaims, alias);
    for (const TitleId link : catalogue_.links(id)) expect(CatalogueTable::kLinksTo, link);
    if (record.is_article()) return;
    Digest content;
    if (record.is_live()) {
      const std::string_view target = catalogue_.titles().text(record.redirect);
      content = RecordDigest(catalogue_.keys().text(id), catalogue_.title_of(record), target).digest();
    }
    require(record.content == content, "the redirects' fingerprints");
  }

  void recount_imported_links() {
    catalogue_.table(CatalogueTable::kImportedOut).scan([&](Key pair, Bytes) {
      const auto from = static_cast<ArticleId>(pair >> 32);
      const auto to = static_cast<ArticleId>(pair & ~0U);
      for (const ArticleId end : {from, to}) {
        require(catalogue_.record(end).value_or(Record{}).is_article(), "the imported links");
      }
      pairs_[CatalogueTable::kImportedIn].add(pair_key(raw(to), raw(from)));
      totals_.content += imported_link_digest(catalogue_.keys().text(from), catalogue_.keys().text(to));
    });
  }

  void check_naming(TitleId title, bool has_key) {
    std::vector<Claim> claims;
    for (const auto id : catalogue_.table(CatalogueTable::kClaims).paired_with<ArticleId>(raw(title))) {
      claims.push_back({id, catalogue_.keys().text(id), catalogue_.record(id).value()});
    }
    const Claim* winner = strongest_claim(title, claims);
    require(catalogue_.naming(title) == (winner != nullptr ? std::optional(winner->naming()) : std::nullopt),
            "the records that titles name");
    require(winner == nullptr || has_key, "the keys of titles");
    totals_.redirects += winner != nullptr && winner->record.title != title ? 1 : 0;
  }

  const State& state_;
  const Catalogue& catalogue_;
  Totals totals_{.words = state_.totals.words};  // TextAudit counts those.
  std::map<CatalogueTable, SetHash> pairs_{{CatalogueTable::kClaims, {}},
                                           {CatalogueTable::kLinksTo, {}},
                                           {CatalogueTable::kRedirectsTo, {}},
                                           {CatalogueTable::kImportedIn, {}}};
};

// A run of a segment's live rows, indexed again from their forms.
struct Reindexed {
  Reindexed(const State& state, const LiveSegment& live, std::size_t begin, std::size_t end) {
    const FormTable& table = state.texts.form_table();
    boost::unordered_flat_map<std::uint32_t, FormNumber> known;
    FormDecoder decode;
    std::vector<std::vector<FormNumber>> numbers;
    std::vector<TextToIndex> texts;
    for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
      if (live.is_dead(row)) continue;
      std::vector<FormNumber>& text = numbers.emplace_back();
      for (const FormId form : decode(live.segment->whole(row).forms)) {
        const auto [number, is_new] = known.try_emplace(raw(form), forms.size());
        if (is_new) forms.push_back(indexed(form, table));
        text.push_back(number->second);
      }
      rows.push_back(row);
      const TextRow& stored = live.segment->row(row);
      texts.push_back(
          {stored.id, stored.article, stored.seed, labels_of({}, state.catalogue.tags_of(stored.article)), text});
    }
    index = index_texts(texts, forms);
  }

  static IndexedForm indexed(FormId form, const FormTable& table) {
    const FormClass found = table[form];
    return {form, found.word, found.kind(), table.is_removed(found.word)};
  }

  std::vector<std::uint32_t> rows;
  std::vector<IndexedForm> forms;
  TextIndex index;
};

// The counts, checkpoints, postings and digests, against what the articles say.
class TextAudit {
 public:
  explicit TextAudit(const State& state)
      : state_(state),
        catalogue_(state.catalogue),
        form_counts_(catalogue_.forms().size()),
        words_(catalogue_.words().size()) {}

  void run() {
    constexpr std::size_t kBytesPerTask = 1 << 20;
    check_forms();
    for (const LiveSegment& live : state_.texts.segments()) {
      const std::uint32_t rows = live.segment->size();
      const std::size_t grain = rows * kBytesPerTask / (live.segment->weight(0, rows) + 1) + 1;
      on_workers(rows, grain, [&](std::size_t begin, std::size_t end) { recount(live, {state_, live, begin, end}); });
      require(std::exchange(postings_, {}) == stored_postings(live), "the postings");
    }
    require(texts_ == state_.totals.articles, "the stored texts");
    compare_counts();
  }

 private:
  void require(bool agree, std::string_view what) const { require_recount(state_, agree, what); }

  FormClass class_with_word(WordId word) const {
    require(raw(word) < words_.size(), "the lemmas");
    const std::string_view key = catalogue_.words().text(word);
    if (key.starts_with(kStopWordMark)) return FormClass::of_stop_word(word);
    return FormClass::of_content(word, IndexVector::of(key, state_.settings.slots));
  }

  void check_forms() const {
    SetHash pairs;
    catalogue_.forms().for_each([&](FormId form, std::string_view text) {
      const FormClass found = state_.texts.form_table()[form];
      require(found == (is_gap_form(text) ? FormClass::of_gap(text[0] == kBreakMark) : class_with_word(found.word)),
              "the lemmas");
      if (found.kind() == FormKind::kContent) pairs.add(pair_key(raw(found.word), raw(form)));
    });
    SetHash stored;
    catalogue_.table(CatalogueTable::kWordForms).scan([&](Key pair, Bytes) { stored.add(pair); });
    require(stored == pairs, "the forms of words");
  }

  void recount(const LiveSegment& live, const Reindexed& fresh) {
    const TextIndexView stored = live.segment->view();
    for (std::size_t i = 0; i < fresh.rows.size(); ++i) compare_text(stored, fresh, i);
    SetHash postings;
    for (const auto& [table, lists] :
         {std::pair(SegmentTable::kWords, &fresh.index.words), {SegmentTable::kLabels, &fresh.index.labels}}) {
      for (std::size_t rank = 0; rank < lists->entries.size(); ++rank) {
        for (PostingReader reader(lists->list(rank)); reader.next();) {
          postings.add(table, lists->entries[rank].key, fresh.rows[reader.row()], reader.count(),
                       hash64(reader.encoded_positions()));
        }
      }
    }
    const std::lock_guard lock(mutex_);
    texts_ += fresh.rows.size();
    postings_ += postings;
    for (std::size_t i = 0; i < fresh.forms.size(); ++i) {
      form_counts_[raw(fresh.forms[i].id)] += fresh.index.counts.forms[i];
    }
    for (const TermCounts::Word& word : fresh.index.counts.words) {
      words_[raw(word.id)].count += word.count;
      words_[raw(word.id)].articles += word.texts;
    }
  }

  void compare_text(const TextIndexView& segment, const Reindexed& fresh, std::size_t i) const {
    const TextIndexView index = fresh.index.view();
    const auto ends = index.rows.subspan(i, 2);
    const auto stored = segment.rows.subspan(fresh.rows[i], 2);
    const Record record = catalogue_.record(ends[0].article).value_or(Record{});
    require(record.is_article() && record.text == ends[0].id, "the stored texts");
    require(record.tokens == ends[0].tokens && stored[0].tokens == ends[0].tokens &&
                stored[1].positions - stored[0].positions == ends[1].positions - ends[0].positions,
            "the articles' lengths");

    const auto checkpoints = [](const TextIndexView& texts, std::span<const TextRow> rows) {
      return texts.checkpoints.subspan(rows[0].checkpoints, rows[1].checkpoints - rows[0].checkpoints);
    };
    require(std::ranges::equal(checkpoints(index, ends), checkpoints(segment, stored)), "the texts' checkpoints");
    require(digest_of(ends[0].article, record) == record.content &&
                stored[0].seed == static_cast<std::uint32_t>(record.content.low),
            "the articles' fingerprints");
  }

  Digest digest_of(ArticleId article, const Record& record) const {
    RecordDigest digest(catalogue_.keys().text(article), catalogue_.title_of(record), "");
    digest.set_text(state_.texts.written(state_.texts.forms(record.text)), record.words_only);
    for (const TitleId link : catalogue_.links(article)) digest.add_link(catalogue_.titles().text(link));
    for (const TitleId alias : catalogue_.aliases(article)) digest.add_alias(catalogue_.titles().text(alias));
    for (const TagId tag : catalogue_.tags_of(article)) digest.add_tag(catalogue_.tags().text(tag));
    return digest.digest();
  }

  static SetHash stored_postings(const LiveSegment& live) {
    SetHash postings;
    for (const SegmentTable id : {SegmentTable::kWords, SegmentTable::kLabels}) {
      const Table& table = live.segment->table(id);
      for (std::size_t rank = 0; rank < table.size(); ++rank) {
        if (id == SegmentTable::kLabels && table.key(rank) < tag_label(TagId{})) continue;  // A title's term.
        for (PostingReader reader(table.find(table.key(rank)).value()); reader.next();) {
          if (live.is_dead(reader.row())) continue;
          postings.add(id, table.key(rank), reader.row(), reader.count(), hash64(reader.encoded_positions()));
        }
      }
    }
    return postings;
  }

  void compare_counts() const {
    for (std::uint32_t form = 0; form < form_counts_.size(); ++form) {
      require(catalogue_.count(FormId{form}) == form_counts_[form], "the counts of forms");
    }
    std::uint64_t occurring = 0;
    catalogue_.words().for_each([&](WordId word, std::string_view key) {
      const bool is_stop_word = key.starts_with(kStopWordMark);
      const WordEntry stored = is_stop_word ? catalogue_.stop_word(word) : catalogue_.word(word);
      const WordEntry& counted = words_[raw(word)];
      require(stored.count == counted.count && stored.articles == counted.articles, "the counts of words");
      occurring += !is_stop_word && stored.count > 0 ? 1 : 0;
    });
    require(occurring == state_.totals.words, "the totals");
  }

  const State& state_;
  const Catalogue& catalogue_;

  std::mutex mutex_;
  std::uint64_t texts_ = 0;
  SetHash postings_;  // Of the segment in hand.
  std::vector<std::uint64_t> form_counts_;
  std::vector<WordEntry> words_;
};

SetHash ids_in(const VectorSpace& space, const State& state) {
  SetHash vectors;
  space.for_each([&](std::uint32_t id, const StoredVector&) { vectors.add(id); });
  SetHash sketches;
  space.sketches().scan([&](Key id, Bytes) { sketches.add(id); });
  require_recount(state, vectors == sketches, "the sketches of vectors");
  return vectors;
}

// Vectors may lag, but every view has just the stored articles, and no word that has gone.
void audit_views(const State& state) {
  SetHash articles;
  state.catalogue.for_each_record([&](ArticleId id, const Record& record) {
    if (record.is_article()) articles.add(id);
  });
  for (const ArticleSpace space : {ArticleSpace::kDense, ArticleSpace::kGraph}) {
    require_recount(state, ids_in(state.views.articles(space), state) == articles, "the articles with vectors");
  }
  const VectorSpace dense = state.views.words(WordSpace::kDense);
  bool agree = ids_in(dense, state) == ids_in(state.views.words(WordSpace::kRetrofit), state);
  dense.for_each([&](std::uint32_t word, const StoredVector&) {
    agree = agree && state.catalogue.word(WordId{word}).count >= state.settings.min_count;
  });
  require_recount(state, agree, "the words with vectors");
}

}  // namespace

void Snapshot::check() const {
  const State& state = State::of(*this);
  const std::vector<SharedFile> files = state.files();
  on_workers(files.size(), 1, [&](std::size_t i, std::size_t) { files[i]->verify(); });
  in_parallel(
      on_workers, [&] { TextAudit(state).run(); }, [&] { RecordAudit(state).run(); }, [&] { audit_views(state); });
}

}  // namespace freshet
