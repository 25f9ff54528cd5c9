#pragma once

#include <atomic>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/indexing/epoch.hpp"
#include "engine/indexing/interner.hpp"
#include "engine/indexing/tokenize.hpp"

namespace freshet {

/// What has become of the entries so far. May be read from any thread.
struct VerdictCounts {
  std::atomic<std::uint64_t> stored = 0;
  std::atomic<std::uint64_t> replaced = 0;
  std::atomic<std::uint64_t> unchanged = 0;
  std::atomic<std::uint64_t> outdated = 0;
  std::atomic<std::uint64_t> removed = 0;
};

/// The one step that sees every entry in order. It decides which win their keys, gives out all ids, and gathers
/// batches into epochs.
class Admission {
 public:
  Admission(const State& first, std::uint64_t cache_bytes, std::pmr::memory_resource* memory);

  /// Returns the epoch that the batch ends, if it ends one. `recent` holds all batches before `next`.
  std::optional<AdmittedEpoch> admit_batch(TokenizedBatch batch, const State& recent, SequenceNumber next);

  /// Whether the caches wait to be dropped, which takes a batch with none before it still on its way. Any thread.
  bool is_full() const { return full_; }
  const VerdictCounts& verdicts() const { return verdicts_; }
  /// Whether an entry has had that key. Not while a batch is admitted.
  bool was_sent(ArticleId id) const { return raw(id) < sent_.size() && sent_[raw(id)]; }

 private:
  // As much of a key's latest record as deciding takes.
  struct Latest {
    ArticleId id;
    bool is_live = false;
    std::optional<Version> version;
  };

  struct Ruling {
    Version offered;
    Verdict verdict;
  };

  struct Caches {
    Caches(const Catalogue& catalogue, std::pmr::memory_resource* memory);

    std::size_t bytes() const { return keys.bytes() + titles.bytes() + tags.bytes() + forms.bytes() + words.bytes(); }

    Interner<ArticleId, Latest> keys;
    Interner<TitleId> titles;
    Interner<TagId> tags;
    Interner<FormId, IndexedForm> forms;
    Interner<WordId> words;
  };

  RecordCounts admit_entries(TokenizedBatch& batch, const State& recent);
  void remove_words(std::span<const std::string> lemmas, const Catalogue& catalogue);
  Latest& latest_of(const Entry& entry, const Catalogue& catalogue);
  Ruling judge(const Entry& entry, const Latest& latest, const BatchHeader& header) const;
  std::optional<Change> apply(const Entry& entry, const Ruling& ruling, Latest& latest, RecordCounts& counts);
  void name_titles(Change& change, const TokenizedEntry& tokenized, const StringIndex& titles,
                   const Catalogue& catalogue);
  std::vector<Label> name_tags(Change& change, const TokenizedEntry& tokenized, const Catalogue& catalogue);
  std::vector<IndexedForm> name_forms(const TokenizedBatch& batch, const State& recent);
  IndexedForm classify(FormId id, std::string_view form, std::string_view word_key, const State& recent);
  IndexedForm recall(FormId id, const Catalogue& catalogue) const;

  std::pmr::memory_resource* memory_;
  Caches caches_;
  std::uint64_t cache_bytes_;
  std::atomic<bool> full_ = false;
  RemovedWords removed_words_;
  TextId next_text_;
  std::vector<bool> sent_;
  VerdictCounts verdicts_;
  AdmittedEpoch epoch_{.new_names = CatalogueChanges(memory_)};
};

}  // namespace freshet
