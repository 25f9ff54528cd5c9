#include "engine/query/classic_rows.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <mutex>

#include "engine/store/contexts.hpp"
#include "engine/workers.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

class ClassicRows {
 public:
  ClassicRows(const Settings& settings, const Contexts& contexts)
      : contexts_(contexts), counters_(settings.slots, settings.window, Weighting::kClassic), row_(settings.slots) {}

  // Lasts until the next call.
  const std::vector<float>& of(WordId word) {
    contexts_.accumulate(word, counters_);
    const std::span<const float> counters = counters_.take();
    std::ranges::copy(counters.first(row_.size()), row_.begin());
    add_scaled(counters.last(row_.size()), -1, row_);
    return row_;
  }

 private:
  const Contexts& contexts_;
  RowAccumulator counters_;
  std::vector<float> row_;
};

// The words that reach the store's min_count, each with one over the length of its row for a score.
struct InverseRowLengths {
  explicit InverseRowLengths(const State& state) {
    constexpr std::size_t kWordsPerTask = 256;
    constexpr std::uint64_t kMostDecodedTokens = 128 << 20;  // Half a gigabyte.
    state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
      if (entry.count >= state.settings.min_count) words.push_back({raw(word), 0});
    });
    const Contexts contexts = state.totals.tokens <= kMostDecodedTokens
                                  ? Contexts(state.texts, Arena::from_heap, on_workers)
                                  : Contexts(state.texts);
    on_workers(words.size(), kWordsPerTask, [&](std::size_t begin, std::size_t end) {
      ClassicRows rows(state.settings, contexts);
      for (Match& word : std::span(words).subspan(begin, end - begin)) {
        word.score = inverse_length(rows.of(WordId{word.id}));
      }
    });
  }

  std::vector<Match> words;
};

// The products of a query with the rows that some texts make, by word.
class ProductsByWord {
 public:
  ProductsByWord(const State& state, std::span<const float> query)
      : table_(state.texts.form_table()),
        products_(query, state.settings.window),
        sums_(state.catalogue.words().size()) {}

  void add(const Excerpt& text) {
    const std::span<const FormId> forms = decode_(text.forms);
    contexts_.resize(text.words);
    table_.read_contexts(forms, contexts_);
    words_.resize(text.words + 1);
    std::size_t position = 0;
    for (const FormId form : forms) {
      const auto [word, context] = table_[form];
      words_[position] = word;
      position += context.words();
    }
    const std::span<const float> products = products_.of(contexts_);
    for (std::size_t i = 0; i < products.size(); ++i) sums_[raw(words_[i])] += products[i];
  }

  std::span<const double> sums() const { return sums_; }

 private:
  const FormTable& table_;
  RowProducts products_;
  FormDecoder decode_;
  std::vector<Context> contexts_;
  std::vector<WordId> words_;
  std::vector<double> sums_;
};

}  // namespace

std::vector<float> classic_row(const State& state, WordId word) {
  const Contexts contexts(state.texts);
  return ClassicRows(state.settings, contexts).of(word);
}

std::vector<Match> nearest_classic_rows(const State& state, std::span<const float> query, const Search& search) {
  constexpr std::uint64_t kParts = 8;  // Each has sums for all words.
  // While it holds the memo's lock, this thread must not take up another question that would wait for it.
  const auto measure = [&] { return tbb::this_task_arena::isolate([&] { return InverseRowLengths(state); }); };
  const auto& words = state.memo.get<InverseRowLengths>(measure).words;
  std::vector<double> products(words.size());
  std::mutex mutex;
  on_workers(kParts, 1, [&](std::size_t part, std::size_t) {
    ProductsByWord some(state, query);
    for (const LiveSegment& live : state.texts.segments()) {
      const std::uint64_t rows = live.segment->size();
      for (auto row = static_cast<std::uint32_t>(rows * part / kParts); row < rows * (part + 1) / kParts; ++row) {
        if (!live.is_dead(row)) some.add(live.segment->whole(row));
      }
    }
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < words.size(); ++i) products[i] += some.sums()[words[i].id];
  });
  Top top(search.count);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Match match{words[i].id, std::clamp(static_cast<float>(products[i]) * words[i].score, -1.0F, 1.0F)};
    if (match.score >= top.bar() && search.accepts(match.id)) top.offer(match);
  }
  return std::move(top).take();
}

}  // namespace freshet
