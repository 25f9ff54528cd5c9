#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// The syntax of CSV and TSV. Rows are cut out of a stream on one thread and split on others, and a position between two
// of them is stored, so this has to tell where a row ends without parsing it, which libcsv cannot.

namespace freshet::input::csv {

/// The size of the first row with its line end, or npos if it may go on further.
std::size_t row_size(std::string_view text, char separator);

/// Whether a quote opens one of the row's cells and never closes.
bool has_open_quote(std::string_view row, char separator);

struct Cell {
  /// Without its quotes, and with "\n" for every line end.
  std::string text() const;

  std::string_view written;  ///< Between its quotes, if it has them.
  bool is_quoted = false;
};

/// Throws InputError for quotes that close before their cell ends, unless tabs separate: much TSV has no quoting.
std::vector<Cell> cells_of(std::string_view row, char separator);

/// The items of a list as JSON, pandas or NumPy print it, or else those between the first of `marks` that the cell has.
std::vector<std::string> items_of(std::string_view cell, std::string_view marks);

}  // namespace freshet::input::csv
