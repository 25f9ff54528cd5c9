#include "engine/indexing/segment_writer.hpp"

#include <utility>

#include "engine/lsm/layers.hpp"
#include "engine/lsm/table.hpp"
#include "engine/lsm/workspace.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

constexpr std::uint32_t kDead = ~0U;

using PostingsOfPiece = std::vector<SegmentPiece::Postings>;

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

}  // namespace

SegmentPiece::SegmentPiece(const TextIndex& index)
    : texts(index.view()), words(postings_in(index.words)), labels(postings_in(index.labels)) {}

SegmentPiece::SegmentPiece(const LiveSegment& live)
    : texts(live.segment->view()),
      words(postings_in(live.segment->table(SegmentTable::kWords))),
      labels(postings_in(live.segment->table(SegmentTable::kLabels))),
      with_dead_rows(live.dead_rows ? &live : nullptr) {}

SharedFile write_segment(std::span<const SegmentPiece> pieces, Workspace& workspace) {
  return SegmentWriter(pieces, workspace).write();
}

}  // namespace freshet
