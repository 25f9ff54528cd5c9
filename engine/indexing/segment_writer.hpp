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
    Key key;
    Bytes list;
  };

  explicit SegmentPiece(const TextIndex& index);
  /// Leaves the dead rows out.
  explicit SegmentPiece(const LiveSegment& live);

  TextIndexView texts;
  /// Each in order of key.
  std::vector<Postings> words;
  std::vector<Postings> labels;
  const LiveSegment* with_dead_rows = nullptr;
};

/// Joins pieces, which are in order of their texts' ids, into one file.
SharedFile write_segment(std::span<const SegmentPiece> pieces, Workspace& workspace);

}  // namespace freshet
