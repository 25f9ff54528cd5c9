#pragma once

namespace freshet::vectors {

enum class Format {
  kText,    ///< word2vec's and fastText's: a line "ROWS DIMENSIONS", then a word and its numbers on each line.
  kBinary,  ///< word2vec's: that header, then for each row a word, a space and little-endian 32-bit floats.
  kGlove,   ///< kText without its header.
  kNpy,     ///< NumPy's array of 32-bit floats. It has no room for the words.
};

}  // namespace freshet::vectors
