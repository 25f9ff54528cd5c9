#include "engine/views/basis_fit.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "engine/views/operands.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/algebra/pmi.hpp"

namespace freshet {
namespace {

constexpr std::uint64_t kAll = ~std::uint64_t{0};

// A few words need few dimensions, but the tokens of short articles must be told apart.
constexpr std::size_t kLeastDimensions = 64;

// How much a fit takes in.
struct FitLimits {
  std::size_t basis_words;
  std::size_t projected_words = kAll;
  std::uint64_t occurrences = kAllOccurrences;  // Of each word.
  std::uint64_t tokens = kAll;                  // For the slots' totals.
  std::uint64_t decoded_words = kAll;  // At once. The first texts have most of the occurrences that a rough fit reads.
  std::size_t dimensions = kAll;
  std::size_t rounds;
  bool is_full = true;
};

// A basis from more words is no better: the rows of rare ones are mostly noise.
constexpr FitLimits kFullFit{.basis_words = 16'000, .rounds = 3};
constexpr FitLimits kRoughFit{.basis_words = 1'536,
                              .projected_words = 8'192,
                              .occurrences = 192,
                              .tokens = 2'000'000,
                              .decoded_words = 12'000'000,
                              .dimensions = 56,
                              .rounds = 1,
                              .is_full = false};

struct CountedWord {
  std::uint64_t count;
  std::uint32_t id;
};

// Moves the `count` most frequent words to the front, in order of text, which is the same in every store.
std::span<CountedWord> most_frequent(std::span<CountedWord> words, std::size_t count, const Dictionary<WordId>& texts) {
  const auto text_of = [&](const CountedWord& word) { return texts.text(WordId{word.id}); };
  const std::span<CountedWord> front = words.first(std::min(count, words.size()));
  std::ranges::nth_element(words, words.begin() + std::ssize(front), [&](const CountedWord& a, const CountedWord& b) {
    return a.count != b.count ? a.count > b.count : text_of(a) < text_of(b);
  });
  std::vector<std::pair<std::string_view, CountedWord>> named;
  for (const CountedWord& word : front) named.emplace_back(text_of(word), word);
  std::ranges::sort(named, {}, [](const auto& word) { return word.first; });
  std::ranges::transform(named, front.begin(), [](const auto& word) { return word.second; });
  return front;
}

std::vector<std::uint32_t> ids_of(std::span<const CountedWord> words) {
  std::vector<std::uint32_t> ids(words.size());
  std::ranges::transform(words, ids.begin(), &CountedWord::id);
  return ids;
}

// Rarer words' rows are noisier. Their weights fall to zero, so the basis does not jump when one comes or goes.
std::vector<float> weights_in_fit(std::span<const CountedWord> words, std::uint64_t least_count) {
  const auto left_out = static_cast<float>(least_count - 1);
  std::vector<float> weights;
  for (const CountedWord& word : words) weights.push_back(1 - left_out / static_cast<float>(word.count));
  return weights;
}

std::vector<std::uint32_t> sorted(std::vector<std::uint32_t> ids) {
  std::ranges::sort(ids);
  return ids;
}

Basis copy_of(const BasisView& view) {
  return {{view.slot_scales.begin(), view.slot_scales.end()}, OwnedByteMatrix(view.components)};
}

// Without a list of stop words, the commonest contexts are function words, which say little of a word's meaning. As in
// word2vec's subsampling, they count by the root of how much too common they are.
void damp_commonest(std::span<const std::uint64_t> totals, std::span<float> scales) {
  constexpr double kCommonShare = 2e-4;
  constexpr double kLeastCommonCount = 1000;  // In a small corpus, any word may have that share.
  const auto all = static_cast<double>(std::reduce(totals.begin(), totals.end()));
  const double common = std::max(kLeastCommonCount, kCommonShare * all);
  for (std::size_t slot = 0; slot < totals.size(); ++slot) {
    const auto total = static_cast<double>(totals[slot]);
    if (total > common) scales[slot] *= static_cast<float>(std::sqrt(common / total));
  }
}

class WordFitter {
 public:
  WordFitter(const State& state, const FitLimits& limits, Workspace& workspace, const Parallel& parallel)
      : state_(state),
        limits_(limits),
        workspace_(workspace),
        parallel_(parallel),
        contexts_(state.texts, limits.decoded_words, scratch_of(workspace), parallel) {
    state.catalogue.for_each_word([&](WordId id, const WordEntry& entry) {
      if (entry.count >= state.settings.min_count) words_.push_back({entry.count, raw(id)});
    });
    if (words_.size() > limits.projected_words) {
      words_.resize(most_frequent(words_, limits.projected_words, state.catalogue.words()).size());
    }
    if (limits.is_full) choose_folded_words();
  }

  FittedWords fit() && {
    const std::span<const CountedWord> frequent = most_frequent(words_, limits_.basis_words, state_.catalogue.words());
    const std::uint64_t least_count = frequent.size() < words_.size()
                                          ? std::ranges::min(frequent, {}, &CountedWord::count).count
                                          : state_.settings.min_count;
    fit_and_project(frequent, weights_in_fit(frequent, least_count));
    sum_and_project(std::span(words_).subspan(frequent.size()));
    return std::move(*this).finish();
  }

  FittedWords project_in(Basis basis) && {
    adopt(std::move(basis));
    sum_and_project(words_);
    return std::move(*this).finish();
  }

 private:
  FittedWords finish() && {
    if (limits_.is_full) {
      fitted_.phrases = make_phrase_tables(state_, contexts_, fitted_.basis.view(), workspace_, parallel_);
    }
    return std::move(fitted_);
  }

  // In the space ri a word's neighbours are mostly frequent words, whose rows have little noise but are slow to sum.
  void choose_folded_words() {
    constexpr std::size_t kFoldedWords = 8192;
    constexpr std::uint64_t kLeastCount = 32;
    std::vector<CountedWord> words;
    std::ranges::copy_if(words_, std::back_inserter(words), [](CountedWord word) { return word.count >= kLeastCount; });
    folded_words_ = NodeIndex(sorted(ids_of(most_frequent(words, kFoldedWords, state_.catalogue.words()))));
  }

  // Sums the words' rows for their vectors. The classic rows that are kept come from the same pass over the postings.
  WeightedRows sum_rows(std::span<const CountedWord> words, std::span<const float> slot_scales) {
    // A larger store can afford more, up to the whole sample that they are taken from.
    constexpr std::uint64_t kLeastFolded = 1024;
    const auto most_folded = std::clamp<std::uint64_t>(state_.totals.tokens >> 17, kLeastFolded, kEnoughOccurrences);
    WeightedRows weighted(state_, slot_scales);
    std::optional<RowAccumulator> classic;
    for (const auto [count, id] : words) {
      const bool is_folded = folded_words_.row_of(id).has_value();
      if (is_folded && !classic) classic.emplace(state_.settings.slots, state_.settings.window, Weighting::kClassic);
      const std::uint64_t folded_one_in = Sample::of(count, most_folded).one_in;
      const Sample sample =
          limits_.is_full ? Sample::of(count, kEnoughOccurrences) : Sample{.limit = limits_.occurrences};
      contexts_.for_each_run(WordId{id}, sample, [&](std::span<Contexts::Run> runs) {
        contexts_.accumulate(runs, 1, weighted.counters());
        if (is_folded) contexts_.accumulate(Contexts::thin(runs, folded_one_in), 1, *classic);
      });
      weighted.end_row();
      if (is_folded) keep_folded_row({count, id}, folded_one_in, *classic);
    }
    return weighted;
  }

  void keep_folded_row(CountedWord word, std::uint64_t one_in, RowAccumulator& counters) {
    ClassicRow row;
    counters.take_classic(word.count, one_in, row);
    const float gain = row.inverse_signal() * std::sqrt(dot(row.values, row.values));
    Blob value;
    encode_vector({state_.epoch, gain}, fold_row(row.values), Precision::kBytes, value);
    const std::lock_guard lock(folded_mutex_);
    fitted_.folded_rows.put(word.id, value);
  }

  void fit_and_project(std::span<const CountedWord> words, std::span<const float> weights) {
    const std::vector<std::uint64_t> totals = contexts_.column_totals(
        2 * std::size_t{state_.settings.slots}, state_.totals.tokens / limits_.tokens + 1, parallel_);
    std::vector<float> scales = slot_scales_of(totals);
    if (state_.lemmatizer().lacks_stop_words()) damp_commonest(totals, scales);
    Arena arena(scratch_of(workspace_));
    RowBlocks rows((words.size() + kBlockRows - 1) / kBlockRows);
    parallel_(words.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
      rows[begin / kBlockRows] = sum_rows(words.subspan(begin, end - begin), scales).rows().copy_to(arena);
    });
    const std::size_t dimensions = std::min(
        {limits_.dimensions, std::size_t{state_.settings.dimensions}, std::max(words.size(), kLeastDimensions)});
    adopt(fit_basis(rows, weights, std::move(scales), dimensions, limits_.rounds, arena, parallel_));
    parallel_(words.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
      store(words.subspan(begin, end - begin), rows[begin / kBlockRows]);
    });
  }

  void sum_and_project(std::span<CountedWord> words) {
    std::ranges::sort(words, {}, &CountedWord::id);  // As their postings lie.
    parallel_(words.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
      const auto block = words.subspan(begin, end - begin);
      store(block, sum_rows(block, fitted_.basis.slot_scales).rows().view());
    });
  }

  void adopt(Basis basis) {
    fitted_.basis = std::move(basis);
    fitted_.vectors = NodeVectors(sorted(ids_of(words_)), fitted_.basis.view().components.columns(), workspace_);
  }

  void store(std::span<const CountedWord> words, const ByteRows& rows) const {
    const OwnedMatrix<float> projected = project(rows, fitted_.basis.view());
    const NodeVectors& vectors = fitted_.vectors;
    for (std::size_t i = 0; i < words.size(); ++i) {
      scale(projected.row(i), 1, vectors.matrix().row(*vectors.row_of(words[i].id)));
    }
  }

  const State& state_;
  const FitLimits& limits_;
  Workspace& workspace_;
  const Parallel& parallel_;
  Contexts contexts_;
  std::vector<CountedWord> words_;
  NodeIndex folded_words_;
  std::mutex folded_mutex_;
  FittedWords fitted_{.folded_rows = TableChanges(workspace_.memory())};
};

}  // namespace

FittedWords fit_words(const State& state, Effort effort, Workspace& workspace, const Parallel& parallel) {
  WordFitter fitter(state, effort == Effort::kRough ? kRoughFit : kFullFit, workspace, parallel);
  return effort == Effort::kKeptBasis ? std::move(fitter).project_in(copy_of(state.views.basis()))
                                      : std::move(fitter).fit();
}

}  // namespace freshet
