#include "engine/indexing/check.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "engine/indexing/batch.hpp"
#include "engine/store/fingerprint.hpp"
#include "engine/workers.hpp"
#include "freshet/errors.hpp"
#include "operators/tfidf.hpp"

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
    check_dictionary(catalogue_.forms());
    check_dictionary(catalogue_.words());
    catalogue_.for_each_record([&](ArticleId id, const Record& record) { recount(id, record); });
    recount_imported_links();
    for (const auto& [table, expected] : pairs_) {
      SetHash stored;
      catalogue_.table(table).scan([&](Key pair, Bytes) { stored.add(pair); });
      require(stored == expected, "the indexes of titles and links");
    }
    for (std::uint32_t title = 0; title < catalogue_.titles().size(); ++title) check_naming(TitleId{title});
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
    const Digest content = record.is_live() ? RecordDigest(catalogue_.keys().text(id), catalogue_.title_of(record),
                                                           catalogue_.titles().text(record.redirect))
                                                  .digest()
                                            : Digest();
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

  void check_naming(TitleId title) {
    std::vector<Claim> claims;
    for (const auto id : catalogue_.table(CatalogueTable::kClaims).paired_with<ArticleId>(raw(title))) {
      claims.push_back({id, catalogue_.keys().text(id), catalogue_.record(id).value()});
    }
    const Claim* winner = strongest_claim(title, claims);
    require(catalogue_.naming(title) == (winner != nullptr ? std::optional(winner->naming()) : std::nullopt),
            "the records that titles name");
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
  Reindexed(const LiveSegment& live, std::size_t begin, std::size_t end, std::span<const IndexedForm> all_forms) {
    boost::unordered_flat_map<std::uint32_t, FormToken> numbers;
    std::vector<TextToIndex> texts;
    for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
      if (live.is_dead(row)) continue;
      std::vector<FormToken>& text = tokens.emplace_back();
      FormToken after_break = 0;
      for (const FormId form : decode_forms(live.segment->forms(row))) {
        if (form != kSentenceBreak) {
          const auto [number, is_new] = numbers.try_emplace(raw(form), 2 * forms.size());
          if (is_new) forms.push_back(all_forms[raw(form)]);
          text.push_back(number->second + after_break);
        }
        after_break = form == kSentenceBreak ? 1 : 0;
      }
      rows.push_back(row);
      texts.push_back({live.segment->row(row).id, live.segment->row(row).article, text});
    }
    index = index_texts(texts, forms);
    counts = count_terms(texts, forms);
  }

  std::vector<std::uint32_t> rows;
  std::vector<std::vector<FormToken>> tokens;
  std::vector<IndexedForm> forms;
  TextIndex index;
  TermCounts counts;
};

// The counts, terms, contexts, postings and digests, against the words that the articles said.
class TextAudit {
 public:
  explicit TextAudit(const State& state)
      : state_(state),
        catalogue_(state.catalogue),
        form_counts_(catalogue_.forms().size()),
        words_(catalogue_.words().size()) {}

  void run() {
    lemmatize_forms();
    for (const LiveSegment& live : state_.texts.segments()) {
      const std::uint32_t rows = live.segment->size();
      const std::size_t grain = rows * kBatchBytes / (live.segment->weight(0, rows) + 1) + 1;
      on_workers(rows, grain, [&](std::size_t begin, std::size_t end) { recount(live, {live, begin, end, forms_}); });
      require(std::exchange(postings_, {}) == stored_postings(live), "the postings");
    }
    require(texts_ == state_.totals.articles, "the stored texts");
    compare_counts();
  }

 private:
  void require(bool agree, std::string_view what) const { require_recount(state_, agree, what); }

  void lemmatize_forms() {
    const Lemmatizer lemmatizer = state_.lemmatizer();
    SetHash pairs;
    catalogue_.forms().for_each([&](FormId form, std::string_view text) {
      const std::string lemma = lemmatizer.lemma(text);
      const WordId word = lemma.empty() ? kNo<WordId> : catalogue_.words().find(lemma).value_or(kNo<WordId>);
      require(lemma.empty() == (word == kNo<WordId>)&&catalogue_.form(form).word == word, "the lemmas");
      forms_.push_back(
          {form, word, IndexVector::of(lemma, state_.settings.slots), state_.removed_words.contains(lemma)});
      form_hashes_.push_back(hash64(text));
      if (word != kNo<WordId>) pairs.add(pair_key(raw(word), raw(form)));
    });
    SetHash stored;
    catalogue_.table(CatalogueTable::kWordForms).scan([&](Key pair, Bytes) { stored.add(pair); });
    require(stored == pairs, "the forms of words");
  }

  void recount(const LiveSegment& live, const Reindexed& fresh) {
    const TextIndex& index = fresh.index;
    for (std::size_t i = 0; i < fresh.rows.size(); ++i) compare_text(*live.segment, fresh, i);
    SetHash postings;
    for (std::size_t rank = 0; rank < index.words.size(); ++rank) {
      for (PostingReader reader(index.postings_of(rank)); reader.next();) {
        postings.add(index.words[rank].word, fresh.rows[reader.row()], hash64(reader.entry()));
      }
    }
    const std::lock_guard lock(mutex_);
    texts_ += fresh.rows.size();
    postings_ += postings;
    for (std::size_t i = 0; i < fresh.forms.size(); ++i) form_counts_[raw(fresh.forms[i].id)] += fresh.counts.forms[i];
    for (const TermCounts::Word& word : fresh.counts.words) {
      words_[raw(word.id)].count += word.count;
      words_[raw(word.id)].articles += word.texts;
    }
  }

  void compare_text(const Segment& segment, const Reindexed& fresh, std::size_t i) const {
    const TextIndexView index = fresh.index.view();
    const TextRow& row = index.rows[i];
    const TextRow& next = index.rows[i + 1];
    const Record record = catalogue_.record(row.article).value_or(Record{});
    require(record.is_article() && record.text == row.id, "the stored texts");
    require(record.tokens == row.tokens && segment.row(fresh.rows[i]).tokens == row.tokens, "the articles' lengths");
    require(std::ranges::equal(segment.terms(fresh.rows[i]), index.terms.subspan(row.terms, next.terms - row.terms)),
            "the articles' terms");
    require(std::ranges::equal(segment.contexts(fresh.rows[i]),
                               index.contexts.subspan(row.contexts, next.contexts - row.contexts)),
            "the random index's contexts");

    std::vector<std::uint64_t> hashes;
    for (const FormToken token : fresh.tokens[i]) {
      hashes.push_back(
          RecordDigest::token(form_hashes_[raw(fresh.forms[token / 2].id)], token % 2 != 0, state_.settings));
    }
    RecordDigest digest(catalogue_.keys().text(row.article), catalogue_.title_of(record), "");
    digest.set_tokens(hashes);
    for (const TitleId link : catalogue_.links(row.article)) digest.add_link(catalogue_.titles().text(link));
    for (const TitleId alias : catalogue_.aliases(row.article)) digest.add_alias(catalogue_.titles().text(alias));
    require(digest.digest() == record.content, "the articles' fingerprints");
  }

  static SetHash stored_postings(const LiveSegment& live) {
    const Table& table = live.segment->postings();
    SetHash postings;
    for (std::size_t rank = 0; rank < table.size(); ++rank) {
      for (PostingReader reader(table.value(rank)); reader.next();) {
        if (!live.is_dead(reader.row())) postings.add(table.key(rank), reader.row(), hash64(reader.entry()));
      }
    }
    return postings;
  }

  void compare_counts() const {
    for (std::uint32_t form = 0; form < form_counts_.size(); ++form) {
      require(catalogue_.form(FormId{form}).count == form_counts_[form], "the counts of forms");
    }
    std::uint64_t occurring = 0;
    for (std::uint32_t word = 0; word < words_.size(); ++word) {
      const WordEntry stored = catalogue_.word(WordId{word});
      require(stored.count == words_[word].count && stored.articles == words_[word].articles, "the counts of words");
      occurring += stored.count > 0 ? 1 : 0;
    }
    require(occurring == state_.totals.words, "the totals");
  }

  const State& state_;
  const Catalogue& catalogue_;
  std::vector<IndexedForm> forms_;
  std::vector<std::uint64_t> form_hashes_;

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

void check_store(const Snapshot& snapshot) {
  const State& state = State::of(snapshot);
  const std::vector<SharedFile> files = state.files();
  on_workers(files.size(), 1, [&](std::size_t i, std::size_t) { files[i]->verify(); });
  in_parallel(
      on_workers, [&] { TextAudit(state).run(); }, [&] { RecordAudit(state).run(); }, [&] { audit_views(state); });
}

}  // namespace freshet
