// The step random_index: it writes segments, and compacts them.

#include <map>

#include "engine/indexing/epoch.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

constexpr std::uint32_t kDead = ~0U;

struct Postings {
  Key key;
  Bytes list;
};
// In order of key.
using PostingsOfPiece = std::vector<Postings>;

PostingsOfPiece postings_in(const PostingLists& lists) {
  PostingsOfPiece all(lists.entries.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank) all[rank] = {lists.entries[rank].key, lists.list(rank)};
  return all;
}

PostingsOfPiece postings_in(const Table& table) {
  PostingsOfPiece all(table.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank) all[rank] = {table.key(rank), table.value(rank)};
  return all;
}

// Texts that go into a segment. It views its source, which must outlive it.
struct SegmentPiece {
  explicit SegmentPiece(const TextIndex& index)
      : texts(index.view()), words(postings_in(index.words)), labels(postings_in(index.labels)) {}
  explicit SegmentPiece(const LiveSegment& live)
      : texts(live.segment->view()),
        words(postings_in(live.segment->table(SegmentTable::kWords))),
        labels(postings_in(live.segment->table(SegmentTable::kLabels))),
        with_dead_rows(live.dead_rows ? &live : nullptr) {}

  TextIndexView texts;
  PostingsOfPiece words;
  PostingsOfPiece labels;
  const LiveSegment* with_dead_rows = nullptr;
};

// Joins pieces, which are in order of their texts' ids, into one file. It leaves dead rows out.
class SegmentWriter {
 public:
  SegmentWriter(std::span<const SegmentPiece> pieces, Workspace& workspace) : pieces_(pieces), file_(workspace) {}

  SharedFile write() && {
    write_rows();
    write_postings(SegmentTable::kWords, &SegmentPiece::words);
    write_postings(SegmentTable::kLabels, &SegmentPiece::labels);
    write_array(SegmentSection::kForms, &TextIndexView::forms, &TextRow::forms);
    write_array(SegmentSection::kCheckpoints, &TextIndexView::checkpoints, &TextRow::checkpoints);
    return file_.finish();
  }

 private:
  void write_rows() {
    file_.begin_section(raw(SegmentSection::kRows));
    TextRow at{kNo<TextId>, kNo<ArticleId>, 0, 0, 0, 0, 0};
    std::uint32_t written = 0;
    for (const SegmentPiece& piece : pieces_) {
      const auto rows = piece.texts.rows;
      auto& new_rows = new_rows_.emplace_back(rows.size() - 1, kDead);
      for (std::uint32_t i = 0; i < new_rows.size(); ++i) {
        if (piece.with_dead_rows != nullptr && piece.with_dead_rows->is_dead(i)) continue;
        new_rows[i] = written++;
        file_.append(object_bytes(TextRow{rows[i].id, rows[i].article, rows[i].tokens, at.forms, at.checkpoints,
                                          rows[i].seed, at.positions}));
        at.forms += rows[i + 1].forms - rows[i].forms;
        at.checkpoints += rows[i + 1].checkpoints - rows[i].checkpoints;
        at.positions += rows[i + 1].positions - rows[i].positions;
      }
    }
    file_.append(object_bytes(at));
  }

  void write_postings(SegmentTable id, PostingsOfPiece SegmentPiece::*postings) {
    constexpr unsigned kPieceBits = 24;  // Keys have 33.
    std::vector<Key> order;
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      for (const auto& [key, list] : pieces_[piece].*postings) order.push_back(key << kPieceBits | piece);
    }
    sort_keys(order);
    const auto is_last_of_key = [&](std::size_t i) {
      return i + 1 == order.size() || (order[i] ^ order[i + 1]) >> kPieceBits != 0;
    };
    std::size_t keys = 0;
    for (std::size_t i = 0; i < order.size(); ++i) keys += is_last_of_key(i) ? 1 : 0;

    TableBuilder table(file_, raw(id), keys);
    std::vector<std::size_t> taken(pieces_.size());
    PostingWriter joined;
    Blob encoded;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const std::size_t piece = order[i] % (1 << kPieceBits);
      const auto& [key, list] = (pieces_[piece].*postings)[taken[piece]++];
      join(list, piece, joined);
      if (!is_last_of_key(i) || joined.empty()) continue;
      encoded.clear();
      joined.take(encoded);
      table.add(key, encoded);
    }
    table.finish();
  }

  void join(Bytes list, std::size_t piece, PostingWriter& joined) const {
    const std::vector<std::uint32_t>& new_rows = new_rows_[piece];
    if (pieces_[piece].with_dead_rows == nullptr) return joined.add_list(list, new_rows[0]);
    for (PostingReader reader(list); reader.next();) {
      if (new_rows[reader.row()] == kDead) continue;
      joined.add(new_rows[reader.row()], reader.count());
      joined.add_encoded_positions(reader.encoded_positions());
    }
  }

  template <class Array, class Offset>
  void write_array(SegmentSection section, Array TextIndexView::*array, Offset TextRow::*start) {
    file_.begin_section(raw(section));
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      const TextIndexView& texts = pieces_[piece].texts;
      const auto& new_rows = new_rows_[piece];
      for (std::size_t begin = 0, end = 0; begin < new_rows.size(); begin = ++end) {
        while (end < new_rows.size() && new_rows[end] != kDead) ++end;
        const std::uint64_t first = texts.rows[begin].*start;
        file_.append(std::as_bytes((texts.*array).subspan(first, texts.rows[end].*start - first)));
      }
    }
  }

  std::span<const SegmentPiece> pieces_;
  FileWriter file_;
  std::vector<std::vector<std::uint32_t>> new_rows_;  // For each piece, where each of its rows goes.
};

// Merging larger segments would cost a load more than looking in each costs its questions.
constexpr std::uint64_t kSmallBytes = 8 << 20;

std::uint64_t weight_of(const LiveSegment& live) { return live.segment->weight(0, live.segment->size()); }
bool is_small(const LiveSegment& live) { return live.segment->file()->name().bytes < kSmallBytes; }
Key key_of(const LiveSegment& live) { return live.segment->file()->name().number; }

void mark_dead(std::vector<LiveSegment>& segments, std::span<const TextId> retracted, TableChanges& table) {
  std::map<std::size_t, std::vector<std::uint64_t>> marked;
  for (const TextId text : retracted) {
    const auto [place, row] = locate(segments, text);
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

// The texts of a run that have died since it was merged.
std::vector<TextId> died_meanwhile(std::span<const LiveSegment> run, const Segment& merged) {
  std::vector<TextId> died;
  const std::span<const TextRow> rows = merged.rows();
  for (const LiveSegment& live : run) {
    for (std::uint32_t row = 0; row < live.segment->size(); ++row) {
      if (!live.is_dead(row)) continue;
      const TextId text = live.segment->row(row).id;
      if (std::ranges::binary_search(rows, text, {}, &TextRow::id)) died.push_back(text);
    }
  }
  return died;
}

// Drops dead segments, and merges those that are small or a third dead.
class SegmentCompaction {
 public:
  SegmentCompaction(TableChanges& dead_rows, SharedFile written, Workspace& workspace)
      : dead_rows_(dead_rows), written_(std::move(written)), workspace_(workspace) {}

  std::vector<LiveSegment> compact(std::span<const LiveSegment> segments) && {
    while (!segments.empty()) {
      const auto merged = workspace_.compactor().take(segments[0].segment->file());
      const auto run = segments.first(merged ? merged->inputs : 1);
      keep(merged ? in_place_of(run, merged->output) : run[0]);
      segments = segments.subspan(run.size());
    }
    return std::move(kept_);
  }

 private:
  void keep(LiveSegment live) {
    const bool is_merging = workspace_.compactor().is_merging(live.segment->file());
    if (!is_merging && live.dead_weight == weight_of(live)) return forget(live);
    kept_.push_back(std::move(live));
    if (is_merging) {
      first_free_ = kept_.size();
    } else {
      merge_last();
    }
  }

  void merge_last() {
    const auto free = std::span(kept_).subspan(first_free_);
    const std::vector run(free.begin() + static_cast<std::ptrdiff_t>(start_of_merge(free)), free.end());
    if (run.empty()) return;
    std::vector<SharedFile> files;
    for (const LiveSegment& live : run) files.push_back(live.segment->file());
    const SharedFile merged = workspace_.compactor().merge(files, written_, [run, &workspace = workspace_] {
      return SegmentWriter(std::vector<SegmentPiece>(run.begin(), run.end()), workspace).write();
    });
    if (merged) {
      kept_.resize(kept_.size() - run.size());
      kept_.push_back(in_place_of(run, merged));
    } else {
      first_free_ = kept_.size();
    }
  }

  LiveSegment in_place_of(std::span<const LiveSegment> run, const SharedFile& file) {
    for (const LiveSegment& live : run) forget(live);
    std::vector<LiveSegment> merged{{std::make_shared<const Segment>(file)}};
    mark_dead(merged, died_meanwhile(run, *merged[0].segment), dead_rows_);
    return merged[0];
  }

  void forget(const LiveSegment& live) {
    if (live.dead_rows) dead_rows_.erase(key_of(live));
  }

  TableChanges& dead_rows_;
  SharedFile written_;
  Workspace& workspace_;
  std::vector<LiveSegment> kept_;
  std::size_t first_free_ = 0;  // No segment from here on is being merged.
};

}  // namespace

IndexChanges index_epoch(const EpochChanges& epoch, Workspace& workspace) {
  IndexChanges changes{.tables = CatalogueChanges(workspace.memory())};
  std::vector<SegmentPiece> pieces;
  for (const NewTexts& batch : epoch.admitted.batches) {
    const TextIndex& index = batch.index;
    if (index.rows.size() > 1) pieces.emplace_back(index);
    changes.tokens += index.rows.back().positions;
  }
  std::vector<LiveSegment> segments = epoch.before->texts.segments();
  const SharedFile written = pieces.empty() ? nullptr : SegmentWriter(pieces, workspace).write();
  if (written) segments.push_back({std::make_shared<const Segment>(written)});

  std::vector<TextId> retracted;
  for (const Replacement& replacement : epoch.replacements) {
    if (replacement.retracts_text()) retracted.push_back(replacement.text_before());
  }
  TableChanges& dead_rows = changes.tables[CatalogueTable::kDeadRows];
  mark_dead(segments, retracted, dead_rows);
  changes.segments = SegmentCompaction(dead_rows, written, workspace).compact(segments);
  return changes;
}

}  // namespace freshet
