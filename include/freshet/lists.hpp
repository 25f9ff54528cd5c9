#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "freshet/errors.hpp"

// The small files that people bring, however an editor or a spreadsheet saved them. A file may be compressed, and the
// path "-" is standard input. Each function throws InputError, with the file and the line.

namespace freshet {

struct ListRow {
  std::uint64_t line = 0;          ///< Counted from 1.
  std::string text;                ///< As written, in UTF-8 and without its line end.
  std::vector<std::string> cells;  ///< Trimmed and unquoted, up to the last that is not empty.
};

struct ListFile {
  std::string name;  ///< What a message should call the file.
  std::vector<ListRow> rows;
  std::size_t heading_rows = 0;  ///< Those above the first that were left out.
};

/// Every line. One that is not blank has one cell.
ListFile read_lines(const std::string& path);

/// The rows between tabs, semicolons, bars, commas or spaces, less empty rows, comments, titles and a header.
ListFile read_columns(const std::string& path);

/// The words between line ends, spaces, commas or semicolons. A `#` starts a comment.
std::vector<std::string> read_words(const std::string& path);

}  // namespace freshet
