#include "freshet/lists.hpp"

#include <algorithm>

#include "engine/io/delimited_text.hpp"
#include "engine/io/line_reader.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

bool has_odd_quotes(const tables::Row& row) { return std::ranges::count(row.text, '"') % 2 == 1; }

/// A spreadsheet saves a cell with line breaks in quotes, over several lines.
std::vector<tables::Row> with_cells_joined(std::span<const tables::Row> lines, char separator) {
  const auto opens = [](const std::string& field) { return field.starts_with('"'); };
  const auto closes = [](const std::string& field) { return field.ends_with('"'); };
  std::vector<tables::Row> rows;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    tables::Row& row = rows.emplace_back(*line);
    if (!has_odd_quotes(row) || std::ranges::none_of(row.fields, opens)) continue;
    const auto last = std::find_if(line + 1, lines.end(), has_odd_quotes);
    if (last == lines.end() || std::ranges::none_of(last->fields, closes)) continue;
    while (line != last) row.text += '\n' + (++line)->text;
    row.fields = tables::split_fields(row.text, separator);
  }
  return rows;
}

/// A spreadsheet also quotes a cell that holds a separator or a quote. Other quotes belong to the text.
std::string only_cell(std::string_view line) {
  const bool needs_quotes = line.find_first_of(",;") != kNowhere || line.find("\"\"") != kNowhere;
  if (!line.starts_with('"') || !needs_quotes) return std::string(line);
  const std::vector<std::string> cells = tables::split_fields(line, ',');
  return cells.size() == 1 ? cells.front() : std::string(line);
}

}  // namespace

ListFile read_lines(const std::string& path) {
  LineReader reader(path);
  ListFile file{.name = reader.name()};
  while (const auto line = reader.next()) {
    file.rows.push_back({reader.line_number(), std::string(*line)});
    if (!is_blank(*line)) file.rows.back().cells = {only_cell(trim(*line))};
  }
  return file;
}

ListFile read_columns(const std::string& path) {
  auto table = tables::read_table(path);
  table.rows = with_cells_joined(table.rows, table.separator);
  const std::size_t all_rows = table.rows.size();
  tables::take_heading(table);
  ListFile file{.name = table.name, .heading_rows = all_rows - table.rows.size()};
  for (tables::Row& row : table.rows) file.rows.push_back({row.line, std::move(row.text), std::move(row.fields)});
  return file;
}

std::vector<std::string> read_words(const std::string& path) {
  constexpr ByteSet kSeparators(" \t,;|\"");
  std::vector<std::string> words;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    for (std::size_t start = kSeparators.skip(*line); start < line->size() && (*line)[start] != '#';) {
      const std::size_t end = kSeparators.find(*line, start);
      words.emplace_back(line->substr(start, end - start));
      start = kSeparators.skip(*line, end);
    }
  }
  return words;
}

}  // namespace freshet
