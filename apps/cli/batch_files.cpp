#include "apps/cli/batch_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "apps/cli/terminal.hpp"
#include "engine/io/delimited_text.hpp"
#include "engine/io/line_reader.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::cli {
namespace {

using questions::Arguments;

constexpr std::size_t kAnyRows = std::numeric_limits<std::size_t>::max();

/// A test set's items also carry their right answers, and whatever else its makers liked.
Arguments item_fields(const Arguments& record) {
  Arguments item;
  for (const char* name : {"id", "text", "start", "end", "lemma", "pos"}) {
    if (const auto* value = record.find(name)) item.add(name, *value);
  }
  return item;
}

void add_items(std::vector<BatchRow>& rows, const std::string& place, std::string_view json) {
  try {
    for (const Arguments& record : questions::parse_json_arguments(json, kAnyRows).rows) {
      rows.push_back({place, item_fields(record)});
    }
  } catch (const UsageError& error) {
    rows.push_back({.place = place, .fault = error.what()});
  }
}

bool has_odd_quotes(const tables::Row& row) { return std::ranges::count(row.text, '"') % 2 == 1; }

/// A spreadsheet saves a cell with line breaks in quotes, over several lines.
std::vector<tables::Row> with_cells_joined(const tables::Table& table) {
  const auto opens = [](const std::string& field) { return field.starts_with('"'); };
  const auto closes = [](const std::string& field) { return field.ends_with('"'); };
  std::vector<tables::Row> rows;
  for (auto line = table.rows.begin(); line != table.rows.end(); ++line) {
    tables::Row& row = rows.emplace_back(*line);
    if (!has_odd_quotes(row) || std::ranges::none_of(row.fields, opens)) continue;
    const auto last = std::find_if(line + 1, table.rows.end(), has_odd_quotes);
    if (last == table.rows.end() || std::ranges::none_of(last->fields, closes)) continue;
    while (line != last) row.text += '\n' + (++line)->text;
    row.fields = tables::split_fields(row.text, table.separator);
  }
  return rows;
}

/// A spreadsheet also quotes a cell that holds a separator or a quote. Other quotes belong to the title.
std::string unquoted(std::string_view line) {
  const bool needs_quotes = line.find_first_of(",;") != line.npos || line.find("\"\"") != line.npos;
  const std::vector<std::string> cells = tables::split_fields(line, ',');
  return line.starts_with('"') && needs_quotes && cells.size() == 1 ? cells.front() : std::string(line);
}

}  // namespace

std::vector<BatchRow> read_lines(const std::string& path, const std::string& parameter) {
  std::vector<BatchRow> rows;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    if (is_blank(*line)) continue;
    rows.push_back({reader.place()});
    rows.back().arguments.add(parameter, unquoted(trim(*line)));
  }
  return rows;
}

std::vector<BatchRow> read_pairs(const std::string& path) {
  tables::Table table = tables::read_table(path);
  table.rows = with_cells_joined(table);
  const std::size_t all_rows = table.rows.size();
  tables::take_heading(table);
  if (const std::size_t heading = all_rows - table.rows.size()) {
    warn(fmt::format("{}: took the first {} for a heading", table.name,
                     heading == 1 ? "row" : fmt::format("{} rows", heading)));
  }
  std::vector<BatchRow> rows;
  for (const tables::Row& line : table.rows) {
    BatchRow row{fmt::format("{}:{}", table.name, line.line)};
    const bool is_pair = line.fields.size() >= 2;
    row.arguments.add("a", is_pair ? line.fields[0] : line.text);
    row.arguments.add("b", is_pair ? line.fields[1] : "");
    if (!is_pair) row.fault = "a pair needs two columns, with the separator that the other rows have";
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<BatchRow> read_items(const std::string& path) {
  std::vector<BatchRow> rows;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    if (is_blank(*line)) continue;
    const std::string place = reader.place();
    std::string json(*line);
    if (rows.empty() && trim(json).starts_with('[')) {
      while (const auto more = reader.next()) json += *more;
    }
    add_items(rows, place, json);
  }
  return rows;
}

}  // namespace freshet::cli
