// What questions derive from a store and keep for the next. It only saves time: no answer depends on it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace freshet {

struct CacheBudget;
using SharedCacheBudget = std::shared_ptr<CacheBudget>;

/// What a Cache is without its type.
class CachedValues : public std::enable_shared_from_this<CachedValues> {
 public:
  struct Value {
    std::shared_ptr<const void> object;
    std::size_t bytes = 0;
  };

  std::shared_ptr<const void> get(const SharedCacheBudget& budget, std::uint64_t key,
                                  const std::function<Value()>& make);

 private:
  struct Entry;

  std::shared_ptr<Entry> enter(CacheBudget& budget, std::uint64_t key, std::shared_ptr<Entry> made);
  static void clear_all(CacheBudget& budget);

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::shared_ptr<Entry>> entries_;
};

/// The bytes that all the caches of one open store may hold together. Their values are cheap to make again, so they all
/// start afresh when they pass it.
struct CacheBudget {
  std::atomic<std::size_t> limit = 256 << 20;  ///< A writer sets its own.
  std::atomic<std::size_t> used = 0;

  std::mutex mutex;
  std::vector<std::weak_ptr<CachedValues>> holders;
};

/// Values by key, each made when it is first asked for. A T tells its bytes(). Safe to use from any thread.
template <class T>
class Cache {
 public:
  Cache() = default;
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;

  /// Whoever asks for the same key meanwhile waits for `make`.
  template <class Make>
  std::shared_ptr<const T> get(const SharedCacheBudget& budget, std::uint64_t key, Make make) const {
    return std::static_pointer_cast<const T>(values_->get(budget, key, [&] {
      const auto made = std::make_shared<const T>(make());
      return CachedValues::Value{made, sizeof(T) + made->bytes()};
    }));
  }

 private:
  std::shared_ptr<CachedValues> values_ = std::make_shared<CachedValues>();
};

struct ClassicRowLengths;
struct LeafLists;
class LexiconGraph;
class PartIndex;
struct QueryTerm;
struct SkipList;
class SpellingIndex;
struct TextLengths;
struct TextNorms;
class TfidfWeights;
namespace substitution {
class ContextSample;
struct FrameRow;
}  // namespace substitution

/// These last as long as their segment, through any number of epochs.
struct SegmentCaches {
  Cache<TextNorms> norms;
  Cache<TextLengths> lengths;
  Cache<SkipList> word_skips;
  Cache<SkipList> label_skips;
  Cache<PartIndex> parts;  ///< In the oldest: of full runs of the forms that the views' own index lacks.
};

/// These last for one epoch. None of them makes a default question read the whole store.
struct EpochCaches {
  Cache<SpellingIndex> new_spellings;  ///< Of the words that the views' own index lacks.
  Cache<PartIndex> new_parts;          ///< Of the newest forms, which fill no run yet.
  Cache<QueryTerm> query_terms;        ///< By the token that was typed.
  Cache<LeafLists> word_lists;
  Cache<LeafLists> title_lists;
  Cache<LeafLists> merged_lists;  ///< By a hash of their words.
  Cache<LeafLists> run_lists;     ///< By a hash of their texts.
  Cache<LexiconGraph> lexicon_graph;
  Cache<TfidfWeights> tfidf_weights;
  Cache<ClassicRowLengths> classic_row_lengths;        ///< For an exact search of the space ri.
  Cache<substitution::ContextSample> context_samples;  ///< By word, letter case and size.
  Cache<substitution::FrameRow> frames;                ///< By word.
};

/// An epoch's caches. A copy, which becomes the next epoch, shares the budget and starts empty.
class QuestionCaches {
 public:
  QuestionCaches() = default;
  QuestionCaches(const QuestionCaches& other) : budget(other.budget) {}
  QuestionCaches& operator=(const QuestionCaches& other) {
    budget = SharedCacheBudget(other.budget);
    manifest.clear();
    of_epoch_ = std::make_unique<EpochCaches>();
    return *this;
  }

  const EpochCaches& of_epoch() const { return *of_epoch_; }

  SharedCacheBudget budget = std::make_shared<CacheBudget>();
  std::string manifest;  ///< That it was read from, if it was.

 private:
  std::unique_ptr<EpochCaches> of_epoch_ = std::make_unique<EpochCaches>();
};

}  // namespace freshet
