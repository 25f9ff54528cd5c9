#include "engine/indexing/random_index.hpp"

#include <map>

#include "engine/indexing/segment_writer.hpp"

namespace freshet {
namespace {

// Merging larger segments would cost a load more than looking in each costs its questions.
constexpr std::uint64_t kSmallBytes = 8 << 20;

std::uint64_t weight_of(const LiveSegment& live) { return live.segment->weight(0, live.segment->size()); }
bool is_small(const LiveSegment& live) { return live.segment->file()->name().bytes < kSmallBytes; }
Key key_of(const LiveSegment& live) { return live.segment->file()->name().number; }

std::vector<LiveSegment> marked_dead(const Texts& texts, std::span<const TextId> retracted, TableChanges& table) {
  std::vector<LiveSegment> segments = texts.segments();
  std::map<std::size_t, std::vector<std::uint64_t>> marked;
  for (const TextId text : retracted) {
    const auto [place, row] = texts.locate(text);
    LiveSegment& live = segments[place];
    std::vector<std::uint64_t>& bits = marked[place];
    if (bits.empty()) {
      bits = live.dead_rows ? *live.dead_rows : std::vector<std::uint64_t>(live.segment->size() / 64 + 1);
    }
    bits[row / 64] |= std::uint64_t{1} << row % 64;
    live.dead_weight += live.segment->weight(row, row + 1);
  }
  for (auto& [place, bits] : marked) {
    table.put(key_of(segments[place]), std::as_bytes(std::span(bits)));
    segments[place].dead_rows = std::make_shared<const std::vector<std::uint64_t>>(std::move(bits));
  }
  return segments;
}

// Where the last segments should become one; their number if they should not.
std::size_t start_of_merge(std::span<const LiveSegment> segments) {
  const std::size_t last = segments.size() - 1;
  if (3 * segments[last].dead_weight >= weight_of(segments[last])) {
    return last > 0 && is_small(segments[last - 1]) ? last - 1 : last;
  }
  std::size_t first_small = segments.size();
  while (first_small > 0 && is_small(segments[first_small - 1])) --first_small;
  std::vector<std::uint64_t> sizes;
  for (const LiveSegment& live : segments.subspan(first_small)) sizes.push_back(live.segment->file()->name().bytes);
  return first_small + first_to_merge(sizes);
}

Texts without_texts(const Texts& texts, std::span<const TextId> retracted, TableChanges& dead_rows,
                    Workspace& workspace) {
  const auto forget = [&](const LiveSegment& live) {
    if (live.dead_rows) dead_rows.erase(key_of(live));
  };
  std::vector<LiveSegment> kept;
  for (LiveSegment& live : marked_dead(texts, retracted, dead_rows)) {
    if (live.dead_weight == weight_of(live)) {
      forget(live);
      continue;
    }
    kept.push_back(std::move(live));
    const std::size_t first = start_of_merge(kept);
    if (first == kept.size()) continue;
    const auto run = std::span<const LiveSegment>(kept).subspan(first);
    LiveSegment merged{write_segment(std::vector<SegmentPiece>(run.begin(), run.end()), workspace)};
    std::ranges::for_each(run, forget);
    kept.resize(first);
    kept.push_back(std::move(merged));
  }
  return Texts(std::move(kept));
}

}  // namespace

IndexChanges index_epoch(const EpochChanges& epoch, Workspace& workspace, const Parallel& parallel) {
  const std::vector<NewTexts>& batches = epoch.admitted.batches;
  std::vector<TextIndex> indexes(batches.size());
  parallel(batches.size(), 1,
           [&](std::size_t i, std::size_t) { indexes[i] = index_texts(batches[i].texts, batches[i].forms); });

  IndexChanges changes;
  std::vector<SegmentPiece> pieces;
  for (const TextIndex& index : indexes) {
    if (index.rows.size() > 1) pieces.emplace_back(index);
    changes.tokens += index.contexts.size();
  }
  std::vector<LiveSegment> segments = epoch.before->texts.segments();
  if (!pieces.empty()) segments.push_back({write_segment(pieces, workspace)});

  std::vector<TextId> retracted;
  for (const Replacement& replacement : epoch.replacements) {
    if (replacement.retracts_text()) retracted.push_back(replacement.text_before());
  }
  changes.texts =
      without_texts(Texts(std::move(segments)), retracted, changes.tables[CatalogueTable::kDeadRows], workspace);
  return changes;
}

}  // namespace freshet
