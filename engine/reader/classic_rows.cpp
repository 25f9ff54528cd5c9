#include "engine/reader/classic_rows.hpp"

#include "engine/store/contexts.hpp"
#include "engine/store/state.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {

ClassicRows::ClassicRows(const Reader& reader)
    : reader_(reader),
      contexts_(std::make_shared<const Contexts>(reader.state_.texts)),
      counters_(reader.settings.slots, reader.settings.window, Weighting::kClassic) {}

const ClassicRow& ClassicRows::of(WordId word, std::uint64_t occurrences) {
  reader_.check_stop();
  contexts_->sum_classic_row(word, reader_.vocabulary.count(word), occurrences, counters_, row_);
  return row_;
}

std::shared_ptr<const ClassicRowLengths> ClassicRows::lengths() const {
  constexpr std::size_t kWordsPerTask = 256;
  const auto measure = [&] {
    ClassicRowLengths all;
    for (const std::uint32_t word : reader_.vocabulary.with_vectors()) all.words.push_back({word, 0});
    const Parallel parallel = std::bind_front(&Reader::parallel, &reader_);
    const bool fits = reader_.vocabulary.tokens() * sizeof(Context) <= reader_.cache_bytes();
    const auto contexts =
        fits ? std::make_shared<const Contexts>(reader_.state_.texts, Contexts::kAllWords, Arena::from_heap, parallel)
             : contexts_;
    parallel(all.words.size(), kWordsPerTask, [&](std::size_t begin, std::size_t end) {
      ClassicRows rows(reader_);
      rows.contexts_ = contexts;
      for (Match& word : std::span(all.words).subspan(begin, end - begin)) {
        word.score = inverse_length(rows.of(WordId{word.id}, kWholeRow).values);
      }
    });
    return all;
  };
  return reader_.cached(&EpochCaches::classic_row_lengths, 0, measure);
}

}  // namespace freshet
