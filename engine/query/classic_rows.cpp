#include "engine/query/classic_rows.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "engine/query/concordance.hpp"
#include "engine/query/word_model.hpp"
#include "engine/store/contexts.hpp"
#include "engine/workers.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/phrases.hpp"

namespace freshet {
namespace {

class ClassicRows {
 public:
  ClassicRows(const Settings& settings, const Contexts& contexts)
      : contexts_(contexts), counters_(settings.slots, settings.window, Weighting::kClassic), row_(settings.slots) {}

  // Lasts until the next call.
  const std::vector<float>& of(WordId word, Sample sample = {}) {
    contexts_.accumulate(word, counters_, sample);
    const std::span<const float> counters = counters_.take();
    copy_items(counters.first(row_.size()), row_.data());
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
    const std::vector<WordId> words = table_.content_words(forms);
    const std::span<const float> products = products_.of(contexts_);
    for (std::size_t i = 0; i < products.size(); ++i) sums_[raw(words[i])] += products[i];
  }

  std::span<const double> sums() const { return sums_; }

 private:
  const FormTable& table_;
  RowProducts products_;
  FormDecoder decode_;
  std::vector<Context> contexts_;
  std::vector<double> sums_;
};

// What leaving occurrences out adds to a row's squared length: each brings a +1 and a -1 from every neighbour.
float sampling_noise(const Settings& settings, std::uint64_t count, std::uint64_t one_in) {
  const auto window = static_cast<float>(settings.window);
  const float squared_weights = window * (window + 1) * (2 * window + 1) / 3;
  const float share = 1 / static_cast<float>(one_in);
  return 2 * squared_weights * static_cast<float>(count) * share * (1 - share);
}

// The best of some words, each by a row that is summed from about `occurrences` of its own at most.
std::vector<Match> best_by_rows(const State& state, std::span<const float> query, std::vector<Match> words,
                                std::uint64_t occurrences, std::size_t count) {
  const Contexts contexts(state.texts);
  on_workers(words.size(), words.size() / 16 + 1, [&](std::size_t begin, std::size_t end) {
    ClassicRows rows(state.settings, contexts);
    for (Match& word : std::span(words).subspan(begin, end - begin)) {
      const std::uint64_t all = state.catalogue.word(WordId{word.id}).count;
      const std::uint64_t one_in = all / occurrences + 1;
      const std::vector<float>& row = rows.of(WordId{word.id}, {one_in});
      const float square = dot(row, row);
      const float without_noise = std::max(square - sampling_noise(state.settings, all, one_in), square / 2);
      word.score = square == 0 ? 0 : std::clamp(dot(query, row) / std::sqrt(without_noise), -1.0F, 1.0F);
    }
  });
  Top top(count);
  for (const Match word : words) top.offer(word);
  return std::move(top).take();
}

// In `dense`, halfway from the terms to the mean of the words around them, which is what their rows sum.
std::vector<float> likely_direction(const State& state, std::span<const Term> terms) {
  constexpr std::size_t kLines = 200;
  Concordance lines(state);
  for (const Term term : terms) {
    for_each_occurrence(state, term.word, kLines / terms.size() + 1, lines.reach(),
                        [&](const Occurrence& found) { lines.add(found); });
  }
  const VectorSpace dense = state.views.words(WordSpace::kDense);
  std::vector<float> around(state.views.width());
  for (std::uint32_t line = 0; line < lines.size(); ++line) {
    for (const WordId word : lines.line(line).words) {
      if (const auto vector = dense.find(raw(word))) add_scaled(vector->unit, 1, around);
    }
  }
  normalize(around);
  return blend(word_model(state, WordSpace::kDense)->vector(terms), around, 0.5F);
}

// A frequent word's row has little noise, so it is near to more words than its dense vector is.
std::vector<Match> nearest_of_shortlist(const State& state, std::span<const float> query, const Search& search) {
  constexpr std::size_t kDenseNeighbors = 1500;
  constexpr std::size_t kShortlist = 160;
  constexpr std::size_t kSpareFinalists = 2;
  constexpr float kCosinePerLogCount = 0.03F;
  constexpr std::uint64_t kSampledOccurrences = 1200;
  const Search wide{.count = search.count + kDenseNeighbors, .accepts = search.accepts, .rough = true};
  Top likely(search.count + kShortlist);
  for (const auto [word, cosine] :
       nearest(state.views.words(WordSpace::kDense), likely_direction(state, search.terms), wide)) {
    const std::uint64_t count = std::min(state.catalogue.word(WordId{word}).count, kSampledOccurrences);
    likely.offer({word, cosine + kCosinePerLogCount * std::log(static_cast<float>(count))});
  }
  auto finalists =
      best_by_rows(state, query, std::move(likely).take(), kSampledOccurrences, search.count + kSpareFinalists);
  return best_by_rows(state, query, std::move(finalists), kAllOccurrences, search.count);
}

}  // namespace

std::vector<float> classic_row(const State& state, WordId word) {
  const Contexts contexts(state.texts);
  return ClassicRows(state.settings, contexts).of(word);
}

std::vector<Match> nearest_classic_rows(const State& state, std::span<const float> query, const Search& search) {
  constexpr std::uint64_t kMostScannedTokens = 400'000;
  if (!search.exact && !search.terms.empty() && state.totals.tokens > kMostScannedTokens) {
    return nearest_of_shortlist(state, query, search);
  }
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
