#pragma once

#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "engine/indexing/batch.hpp"
#include "engine/indexing/interner.hpp"

namespace freshet {

/// What has become of the entries so far. May be read from any thread.
struct Verdicts {
  std::atomic<std::uint64_t> stored = 0;
  std::atomic<std::uint64_t> unchanged = 0;
  std::atomic<std::uint64_t> outdated = 0;
  std::atomic<std::uint64_t> removed = 0;
};

/// The one step that sees every entry in order. It decides which win their keys, and gives out all ids.
class Admission {
 public:
  Admission(const State& first, std::uint64_t cache_bytes);

  /// Fills the batch's changes, texts, forms and new names. `recorded` holds all batches before `next`.
  void admit(Batch& batch, const State& recorded, Ticket next);

  /// Whether the caches wait to be dropped, which takes a batch with none before it still unrecorded. Any thread.
  bool is_full() const { return full_; }
  const Verdicts& verdicts() const { return verdicts_; }
  /// Whether an entry has had that key. Not while admit() runs.
  bool was_sent(ArticleId id) const { return raw(id) < sent_.size() && sent_[raw(id)]; }

 private:
  // As much of a key's latest record as deciding takes.
  struct Standing {
    ArticleId id;
    std::optional<Record> record;
  };

  struct Caches {
    explicit Caches(const Catalogue& catalogue);

    Interner<ArticleId, Standing> keys;
    Interner<TitleId> titles;
    Interner<FormId, IndexedForm> forms;
    Interner<WordId> words;
  };

  void remove_words(Batch& batch, const Catalogue& catalogue);
  std::optional<Change> judge(const Entry& entry, Batch& batch, const Catalogue& catalogue);
  void complete(Change& change, const TokenizedEntry& tokenized, Batch& batch, const Catalogue& catalogue);
  void name_forms(Batch& batch, const State& recorded);

  Caches caches_;
  std::uint64_t cache_bytes_;
  std::atomic<bool> full_ = false;
  std::set<std::string, std::less<>> removed_words_;
  TextId next_text_;
  std::vector<bool> sent_;
  bool stopped_ = false;
  Verdicts verdicts_;
};

}  // namespace freshet
