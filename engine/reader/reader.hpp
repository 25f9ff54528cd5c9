// All that a question may see of a store.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/reader/articles.hpp"
#include "engine/reader/blocklist.hpp"
#include "engine/reader/corpus.hpp"
#include "engine/reader/vectors.hpp"
#include "engine/reader/vocabulary.hpp"
#include "engine/store/caches.hpp"
#include "engine/store/phrase_entries.hpp"
#include "engine/store/settings.hpp"
#include "freshet/snapshot.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/primitives/parallel.hpp"

namespace freshet {

struct OpenLexicon {
  Lexicon graph;
  Bytes senses;  ///< Empty unless it is a WordNet.
  float weight;
};

/// One epoch, for one question. Making it takes a few microseconds, and any number of threads may share it. What it
/// returns lives as long as the epoch does.
class Reader {
  const State& state_;

 public:
  /// Blocks those words as well as the snapshot's. Both must outlive it.
  explicit Reader(const Snapshot& snapshot, std::span<const std::string> blocked = {});
  explicit Reader(const State& state, std::stop_token stop = {});

  /// Throws an Error of the code kStopped once the question is to end. Every long loop calls it.
  void check_stop() const;
  /// A Parallel that checks before each piece.
  void parallel(std::size_t count, std::size_t grain, const RangeTask& task) const;
  /// Calls task(i) for each number below `count`, in such pieces.
  template <class Task>
  void for_each(std::size_t count, std::size_t grain, Task task) const {
    parallel(count, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) task(i);
    });
  }

  const Blocklist& blocked() const;
  /// As they were written.
  std::vector<std::string> blocked_texts() const;

  /// From one of the epoch's caches.
  template <class T, class Make>
  std::shared_ptr<const T> cached(Cache<T> EpochCaches::*cache, std::uint64_t key, Make make) const {
    return (caches_.of_epoch().*cache).get(caches_.budget, key, make);
  }
  std::size_t cache_bytes() const { return caches_.budget->limit; }

  const Settings& settings;
  const Vocabulary vocabulary;
  const Articles articles;
  const Corpus corpus;
  const Vectors vectors;
  const PhraseEntries phrases;
  const std::vector<OpenLexicon> lexicons;  ///< In order of name.

 private:
  friend class ClassicRows;

  const QuestionCaches& caches_;
  std::stop_token stop_;
  std::span<const std::string> always_blocked_;
  std::span<const std::string> blocked_here_;
  mutable std::once_flag blocklist_made_;
  mutable std::optional<Blocklist> blocklist_;
};

}  // namespace freshet
