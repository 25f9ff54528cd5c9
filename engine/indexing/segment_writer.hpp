#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/lsm/workspace.hpp"
#include "engine/store/texts.hpp"

namespace freshet {

/// Texts that go into a segment. It views its source, which must outlive it.
struct SegmentPiece {
  struct Postings {
    WordId word;
    Bytes list;
  };

  explicit SegmentPiece(const TextIndex& index);
  /// Leaves the dead rows out.
  explicit SegmentPiece(const LiveSegment& live);

  TextIndexView texts;
  std::vector<Postings> postings;  ///< In order of word.
  const LiveSegment* with_dead_rows = nullptr;
};

/// Joins pieces, which are in order of their texts' ids, into one file.
std::shared_ptr<const Segment> write_segment(std::span<const SegmentPiece> pieces, Workspace& workspace);

}  // namespace freshet
