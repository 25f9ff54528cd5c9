#pragma once

#include <string>

#include "engine/io/bzip2_pieces.hpp"

namespace freshet {

struct Bzip2Block {
  enum class State { kSound, kFollowedByJunk, kIncomplete, kDamaged };

  State state = State::kDamaged;
  std::string text;  ///< Empty unless its checksum is right.
};

/// Takes the place of libbz2, with which decompressing is most of a dump's time; unsort.hpp says why.
Bzip2Block decode_block(const Bzip2Piece& piece);

}  // namespace freshet
