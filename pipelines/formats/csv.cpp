#include "pipelines/formats/csv.hpp"

#include <simdjson.h>

#include <algorithm>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::input::csv {
namespace {

constexpr ByteSet kBlanks(" ");

/// The first cell of a text.
struct Extent {
  Cell cell;
  std::size_t end = 0;        ///< At its separator, its line end or the end of the text; npos if its quote is open.
  bool is_misquoted = false;  ///< It starts with a quote that closes too soon, and so is taken as it is written.
};

/// The quote that closes the one at `opening`. Two in a row stand for one.
std::size_t end_of_quote(std::string_view text, std::size_t opening) {
  std::size_t at = text.find('"', opening + 1);
  while (at != kNowhere && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

Extent first_cell(std::string_view text, char separator) {
  const auto ends_cell = [separator](char c) { return c == separator || c == '\n' || c == '\r'; };
  const std::size_t opening = kBlanks.skip(text);
  const bool starts_quoted = text.substr(opening).starts_with('"');
  if (starts_quoted) {
    const std::size_t closing = end_of_quote(text, opening);
    if (closing == kNowhere) return {.end = kNowhere};
    const std::size_t end = kBlanks.skip(text, closing + 1);
    if (end == text.size() || ends_cell(text[end])) {
      return {{text.substr(opening + 1, closing - opening - 1), true}, end};
    }
  }
  const auto end = static_cast<std::size_t>(std::ranges::find_if(text, ends_cell) - text.begin());
  return {{text.substr(0, end)}, end, starts_quoted};
}

/// Where the first row's line end is, or the size of the text, or npos if a quote is open.
std::size_t row_end(std::string_view text, char separator) {
  for (std::size_t at = 0;; ++at) {
    const std::size_t size = first_cell(text.substr(at), separator).end;
    if (size == kNowhere) return kNowhere;
    at += size;
    if (at == text.size() || text[at] != separator) return at;
  }
}

/// The strings of a list that Python has printed, each in single or double quotes.
std::vector<std::string> quoted_items(std::string_view list) {
  std::vector<std::string> items;
  for (std::size_t at = 0; (at = list.find_first_of("'\"", at)) != kNowhere; ++at) {
    std::string& item = items.emplace_back();
    for (const char quote = list[at++]; at < list.size() && list[at] != quote; ++at) {
      if (list[at] == '\\' && at + 1 < list.size()) ++at;
      item += list[at];
    }
  }
  return items;
}

std::vector<std::string> bracketed_items(std::string_view list) {
  simdjson::dom::parser parser;
  simdjson::dom::array array;
  if (parser.parse(list.data(), list.size()).get(array) != simdjson::SUCCESS) return quoted_items(list);
  std::vector<std::string> items;
  for (const simdjson::dom::element item : array) {
    if (std::string_view text; item.get(text) == simdjson::SUCCESS) {
      items.emplace_back(text);
    } else if (!item.is_null()) {
      items.push_back(simdjson::minify(item));
    }
  }
  return items;
}

}  // namespace

std::size_t row_size(std::string_view text, char separator) {
  const std::size_t end = row_end(text, separator);
  return end < text.size() ? end + 1 : kNowhere;
}

bool has_open_quote(std::string_view row, char separator) { return row_end(row, separator) == kNowhere; }

std::string Cell::text() const {
  static constexpr ByteSet kEscapes("\"\r");
  if (!is_quoted) return std::string(written);
  std::string text;
  text.reserve(written.size());
  std::size_t start = 0;
  for (std::size_t at = 0; (at = kEscapes.find(written, start)) < written.size();) {
    text.append(written, start, at - start) += written[at] == '"' ? '"' : '\n';
    start = at + (written[at] == '"' || written.substr(at).starts_with("\r\n") ? 2 : 1);
  }
  text.append(written, start);
  return text;
}

std::vector<Cell> cells_of(std::string_view row, char separator) {
  std::vector<Cell> cells;
  for (;;) {
    const Extent first = first_cell(row, separator);
    if (first.end == kNowhere) throw InputError("a cell opens a quote that is never closed");
    if (first.is_misquoted && separator != '\t') {
      throw InputError("a cell goes on after its closing quote; a quote inside a quoted cell must be doubled");
    }
    cells.push_back(first.cell);
    if (first.end == row.size() || row[first.end] != separator) return cells;
    row.remove_prefix(first.end + 1);
  }
}

std::vector<std::string> items_of(std::string_view cell, std::string_view marks) {
  cell = trim(cell);
  if (cell.starts_with('[') && cell.ends_with(']')) {
    if (std::vector<std::string> items = bracketed_items(cell); !items.empty()) return items;
    cell = cell.substr(1, cell.size() - 2);
    marks = ",";
  }
  const auto mark = std::ranges::find_if(marks, [&](char c) { return cell.find(c) != kNowhere; });
  std::vector<std::string> items;
  for (std::size_t start = 0, end = 0; start < cell.size(); start = end + 1) {
    end = mark == marks.end() ? cell.size() : std::min(cell.find(*mark, start), cell.size());
    if (const std::string_view item = trim(cell.substr(start, end - start)); !item.empty()) items.emplace_back(item);
  }
  return items;
}

}  // namespace freshet::input::csv
