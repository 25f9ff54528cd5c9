#include "engine/indexing/segment_writer.hpp"

#include <utility>

#include "engine/lsm/layers.hpp"
#include "engine/lsm/table.hpp"
#include "engine/lsm/workspace.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

constexpr std::uint32_t kDead = ~0U;

// One word's postings, joined from those in the pieces. Only the gaps between pieces and over dead rows are rewritten.
class JoinedPostings {
 public:
  void add(Bytes list, std::span<const std::uint32_t> new_rows, bool has_dead_rows) {
    // No gap grows by more than the rows that it follows, so one varint covers the growth of all.
    if (const std::size_t needed = size_ + list.size() + kMaxVarintBytes; bytes_.size() < needed) {
      bytes_.resize(2 * needed);
    }
    PostingReader reader(list);
    if (!has_dead_rows) {
      reader.next();
      append(new_rows[reader.row()], reader.rest());
      last_row_ = new_rows[reader.last_row()];
      return;
    }
    while (reader.next()) {
      if (new_rows[reader.row()] != kDead) append(new_rows[reader.row()], reader.entry());
    }
  }

  // Empty if no row was live. Lasts until the next add().
  Bytes take() {
    if (size_ == kMaxVarintBytes) return {};
    std::array<std::byte, kMaxVarintBytes> head;
    std::byte* head_end = head.data();
    put_varint(head_end, std::exchange(last_row_, 0));
    const std::byte* start = std::copy_backward(head.data(), head_end, &bytes_[kMaxVarintBytes]);
    return {start, bytes_.data() + std::exchange(size_, kMaxVarintBytes)};
  }

 private:
  void append(std::uint32_t row, Bytes entries) {
    std::byte* out = &bytes_[size_];
    put_varint(out, row - std::exchange(last_row_, row));
    size_ = static_cast<std::size_t>(std::ranges::copy(entries, out).out - bytes_.data());
  }

  Blob bytes_;
  std::size_t size_ = kMaxVarintBytes;  // Room for the last row.
  std::uint32_t last_row_ = 0;
};

class SegmentWriter {
 public:
  SegmentWriter(std::span<const SegmentPiece> pieces, Workspace& workspace) : pieces_(pieces), file_(workspace) {}

  SharedFile write() && {
    write_rows();
    write_postings();
    write_array(SegmentSection::kForms, &TextIndexView::forms, &TextRow::forms);
    write_array(SegmentSection::kTerms, &TextIndexView::terms, &TextRow::terms);
    write_array(SegmentSection::kContexts, &TextIndexView::contexts, &TextRow::contexts);
    return file_.finish();
  }

 private:
  void write_rows() {
    file_.begin_section(raw(SegmentSection::kRows));
    TextRow at{kNo<TextId>, kNo<ArticleId>, 0, 0, 0, 0};
    std::uint32_t written = 0;
    for (const SegmentPiece& piece : pieces_) {
      const auto rows = piece.texts.rows;
      auto& new_rows = new_rows_.emplace_back(rows.size() - 1, kDead);
      for (std::uint32_t i = 0; i < new_rows.size(); ++i) {
        if (piece.with_dead_rows != nullptr && piece.with_dead_rows->is_dead(i)) continue;
        new_rows[i] = written++;
        file_.append(
            object_bytes(TextRow{rows[i].id, rows[i].article, rows[i].tokens, at.forms, at.terms, at.contexts}));
        at.forms += rows[i + 1].forms - rows[i].forms;
        at.terms += rows[i + 1].terms - rows[i].terms;
        at.contexts += rows[i + 1].contexts - rows[i].contexts;
      }
    }
    file_.append(object_bytes(at));
  }

  void write_postings() {
    std::vector<Key> order;
    for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
      for (const auto& postings : pieces_[piece].postings) order.push_back(pair_key(raw(postings.word), piece));
    }
    sort_keys(order);
    std::size_t words = 0;
    for (std::size_t i = 0; i < order.size(); ++i) words += i == 0 || order[i] >> 32 != order[i - 1] >> 32 ? 1 : 0;

    TableBuilder table(file_, 0, words);
    std::vector<std::size_t> taken(pieces_.size());
    JoinedPostings joined;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const auto piece = static_cast<std::uint32_t>(order[i]);
      const auto& [word, list] = pieces_[piece].postings[taken[piece]++];
      joined.add(list, new_rows_[piece], pieces_[piece].with_dead_rows != nullptr);
      if (i + 1 < order.size() && order[i + 1] >> 32 == raw(word)) continue;
      if (const Bytes all = joined.take(); !all.empty()) table.add(raw(word), all);
    }
    table.finish();
  }

  template <class Array>
  void write_array(SegmentSection section, Array TextIndexView::*array, std::uint64_t TextRow::*start) {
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

SegmentPiece::SegmentPiece(const TextIndex& index) : texts(index.view()) {
  postings.reserve(index.words.size());
  for (std::size_t rank = 0; rank < index.words.size(); ++rank) {
    postings.push_back({index.words[rank].word, index.postings_of(rank)});
  }
}

SegmentPiece::SegmentPiece(const LiveSegment& live)
    : texts(live.segment->view()), with_dead_rows(live.dead_rows ? &live : nullptr) {
  const Table& table = live.segment->postings();
  postings.reserve(table.size());
  for (std::size_t rank = 0; rank < table.size(); ++rank) {
    postings.push_back({static_cast<WordId>(table.key(rank)), table.value(rank)});
  }
}

std::shared_ptr<const Segment> write_segment(std::span<const SegmentPiece> pieces, Workspace& workspace) {
  return std::make_shared<const Segment>(SegmentWriter(pieces, workspace).write());
}

}  // namespace freshet
