#include "pipelines/commands/asking/batch_files.hpp"

#include <fmt/core.h>

#include <limits>

#include "engine/files/line_reader.hpp"
#include "engine/tables/columns.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/commands/terminal.hpp"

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

}  // namespace

std::vector<BatchRow> read_lines(const std::string& path, const std::string& parameter) {
  std::vector<BatchRow> rows;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    if (is_blank(*line)) continue;
    rows.push_back({reader.place()});
    rows.back().arguments.add(parameter, std::string(tables::trim(*line)));
  }
  return rows;
}

std::vector<BatchRow> read_pairs(const std::string& path) {
  tables::Table table = tables::read_table(path);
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
    if (rows.empty() && tables::trim(json).starts_with('[')) {
      while (const auto more = reader.next()) json += *more;
    }
    add_items(rows, place, json);
  }
  return rows;
}

}  // namespace freshet::cli
