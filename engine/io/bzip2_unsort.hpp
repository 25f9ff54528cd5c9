#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace freshet::bzip2 {

/// The Burrows-Wheeler transform of a text: its rotations are sorted as rows, and only the last column is kept.
struct SortedText {
  std::string column;                       ///< Shorter than 2^24 bytes.
  std::array<std::uint32_t, 256> counts{};  ///< Of each byte in the column.
  std::uint32_t origin = 0;                 ///< The row that is the text itself.
};

/// The text. Each row leads to the next through a table of megabytes, so following them one by one waits for memory at
/// every byte. This follows many stretches of the chain at once, and joins them afterwards.
std::string unsort(SortedText sorted);

}  // namespace freshet::bzip2
