#include "engine/store/contexts.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "operators/primitives/selection.hpp"

namespace freshet {
namespace {

std::uint32_t highest_key(std::uint64_t one_in) { return static_cast<std::uint32_t>(~0U / one_in); }

// As many rows as have about 64 KiB of forms.
std::size_t rows_per_task(const Segment& segment) {
  return (std::uint64_t{segment.size()} << 16) / (segment.weight(0, segment.size()) + 1) + 1;
}

}  // namespace

// Decodes one excerpt after another in the same memory.
class Contexts::Decoder {
 public:
  explicit Decoder(const FormTable& table) : table_(table) {}

  std::span<const Context> read(const Excerpt& excerpt) {
    contexts_.resize(excerpt.words);
    table_.read_contexts(decode_(excerpt.forms), contexts_);
    return contexts_;
  }

 private:
  const FormTable& table_;
  FormDecoder decode_;
  std::vector<Context> contexts_;
};

Contexts::Contexts(const Texts& texts, std::uint64_t most_words, const Arena::Source& memory, const Parallel& parallel)
    : Contexts(texts) {
  for (const LiveSegment& live : texts.segments()) {
    const Segment& segment = *live.segment;
    const std::size_t words = segment.row(segment.size()).positions;
    if (words > most_words) break;
    most_words -= words;
    const std::span<const TextRow> rows = segment.rows();
    const Decoded& texts_of = decoded_.emplace_back(
        Decoded{{memory(words * sizeof(Context)), words}, {memory(rows.size() * sizeof(std::uint64_t)), rows.size()}});
    std::ranges::transform(rows, texts_of.starts.begin(), &TextRow::positions);
    parallel(segment.size(), rows_per_task(segment), [&](std::size_t begin, std::size_t end) {
      FormDecoder decode;
      for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
        if (!live.is_dead(row)) table_.read_contexts(decode(segment.whole(row).forms), texts_of[row]);
      }
    });
  }
}

void Contexts::for_each_run(WordId word, Sample sample, const std::function<void(std::span<Run>)>& visit) const {
  constexpr std::size_t kRunsAtOnce = 256;
  const std::uint32_t highest = highest_key(sample.one_in);
  std::array<Run, kRunsAtOnce> runs;
  std::size_t waiting = 0;
  std::uint64_t visited = 0;
  texts_.for_each_posting(word, [&](std::size_t place, PostingReader& reader) {
    const TextPlace text{place, reader.row()};
    const std::uint64_t words =
        place < decoded_.size() ? decoded_[place][text.row].size() : texts_.segments()[place].segment->words(text.row);
    const std::uint32_t count = reader.count();
    for (std::uint32_t i = 0; i < count; ++i) {
      // No branch could predict which are in the sample, so each is stored as if it were.
      const std::uint32_t position = reader.position();
      const auto key = static_cast<std::uint32_t>((position + words) * kGoldenRatio >> 32);
      runs[waiting] = {text, position, count, key};
      waiting += static_cast<std::size_t>(key <= highest);
      if (waiting < runs.size()) continue;
      visit(runs);
      visited += std::exchange(waiting, 0);
    }
    return visited + waiting < sample.limit;
  });
  visit(std::span(runs).first(waiting));
}

std::span<Contexts::Run> Contexts::thin(std::span<Run> runs, std::uint64_t one_in) {
  const std::uint32_t highest = highest_key(one_in);
  std::size_t kept = 0;
  for_each_where(
      runs.size(), [&](std::size_t i) { return runs[i].key <= highest; },
      [&](std::size_t i) { runs[kept++] = runs[i]; });
  return runs.first(kept);
}

void Contexts::accumulate(std::span<const Run> runs, std::uint32_t length, RowAccumulator& row) const {
  std::vector<std::pair<const Run*, Excerpt>> encoded;
  for (const Run& run : runs) {
    const auto [segment, text] = run.text;
    if (segment < decoded_.size()) {
      row.add(decoded_[segment][text], run.position, row.weight_for(run.count), length);
      continue;
    }
    // Most of the time goes on waiting for memory, so all the excerpts are sent for before any is read.
    const Excerpt excerpt = texts_.segments()[segment].segment->excerpt(
        text, run.position - std::min(run.position, row.reach()), run.position + length - 1 + row.reach());
    for (std::size_t at = 0; at < excerpt.forms.size(); at += kCacheLine) __builtin_prefetch(&excerpt.forms[at]);
    encoded.emplace_back(&run, excerpt);
  }
  Decoder decoder(table_);
  for (const auto& [run, excerpt] : encoded) {
    row.add_copy(decoder.read(excerpt), run->position - excerpt.position, row.weight_for(run->count), length);
  }
}

void Contexts::accumulate(WordId word, RowAccumulator& row, Sample sample) const {
  for_each_run(word, sample, [&](std::span<const Run> runs) { accumulate(runs, 1, row); });
}

void Contexts::sum_classic_row(WordId word, std::uint64_t count, std::uint64_t most, RowAccumulator& counters,
                               ClassicRow& row) const {
  const Sample sample = Sample::of(count, most);
  accumulate(word, counters, sample);
  counters.take_classic(count, sample.one_in, row);
}

std::vector<std::uint64_t> Contexts::column_totals(std::size_t columns, std::size_t step,
                                                   const Parallel& parallel) const {
  constexpr std::size_t kRowsPerTask = 1024;
  std::vector<std::uint64_t> totals(columns);
  std::mutex mutex;
  for (std::size_t place = 0; place < texts_.segments().size(); ++place) {
    const LiveSegment& live = texts_.segments()[place];
    parallel(live.segment->size(), kRowsPerTask * step, [&](std::size_t begin, std::size_t end) {
      Decoder excerpts(table_);
      std::vector<std::uint64_t> part(columns);
      for (auto row = static_cast<std::uint32_t>(begin); row < end; row += step) {
        if (live.is_dead(row)) continue;
        add_column_totals(place < decoded_.size() ? decoded_[place][row] : excerpts.read(live.segment->whole(row)),
                          part);
      }
      const std::lock_guard lock(mutex);
      std::ranges::transform(totals, part, totals.begin(), std::plus());
    });
  }
  return totals;
}

WeightedRows::WeightedRows(const State& state, std::span<const float> slot_scales)
    : slot_scales_(slot_scales), counters_(state.settings.slots, state.settings.window, Weighting::kDamped) {}

void WeightedRows::end_row() {
  weighted_.clear();
  counters_.take_positive_pmi(slot_scales_, weighted_);
  rows_.append(weighted_.view());
}

OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words) {
  const BasisView basis = state.views.basis();
  const Contexts contexts(state.texts);
  WeightedRows weighted(state, basis.slot_scales);
  for (const std::uint32_t word : words) {
    const std::uint64_t count = state.catalogue.word(WordId{word}).count;
    contexts.accumulate(WordId{word}, weighted.counters(), Sample::of(count, kEnoughOccurrences));
    weighted.end_row();
  }
  return project(weighted.rows().view(), basis);
}

}  // namespace freshet
