#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/line_reader.hpp"

namespace freshet::tables {

struct Row {
  std::size_t line = 0;  ///< Counted from 1.
  std::string text;
  /// Unquoted and trimmed, up to the last that is not empty.
  std::vector<std::string> fields;
};

/// A small text file as rows and columns. Empty rows and `#` comments are left out.
struct Table {
  std::string name;
  /// The first of tab, semicolon, bar and comma that most rows use, or else a space, which stands for any run of them.
  char separator = ' ';
  std::vector<Row> rows;

  /// Throws InputError with the file, the line and the cause.
  [[noreturn]] void fail(const Row& row, std::string_view cause) const;
};

enum class Encoding { kUtf8, kUnchecked };

/// Reads a file, compressed or not, or standard input for "-". Throws InputError past 256 MiB.
Table read_table(const std::string& path);
Table read_table(LineReader& reader, Encoding encoding);

/// False for an empty row or a comment.
bool holds_data(std::string_view line);

/// As Row::fields.
std::vector<std::string> split_fields(std::string_view text, char separator);

/// The pieces between runs of spaces and tabs.
std::vector<std::string> split_words(std::string_view text);

/// A finite number, with a decimal point or a decimal comma.
std::optional<double> parse_number(std::string_view field);

/// What most rows have in a column.
enum class Content { kNothing, kNumbers, kText };

/// One for each column that most rows reach.
std::vector<Content> column_contents(const Table& table);

/// Removes the rows above the data: titles, which are short of fields, and a header. Returns the header's names in
/// lower case, or none. A header has names above a column of numbers, or names like "word1" and "word2".
std::vector<std::string> take_heading(Table& table);

}  // namespace freshet::tables
