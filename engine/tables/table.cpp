#include "engine/tables/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "freshet/errors.hpp"
#include "operators/text/numbers.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::tables {
namespace {

/// Room for ten million pairs of words.
constexpr std::size_t kMaxTableBytes = 256 << 20;
/// Rows that are enough to tell the separator.
constexpr std::size_t kSeparatorSampleRows = 200;

/// Takes a field in CSV's quotes from the front of the text. Quotes that do not wrap a whole field are plain text.
std::optional<std::string> take_quoted(std::string_view& text, char separator) {
  std::string_view rest = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  if (!rest.starts_with('"')) return std::nullopt;
  std::string field;
  for (;;) {
    const std::size_t quote = rest.find('"', 1);
    if (quote == rest.npos) return std::nullopt;
    field += rest.substr(1, quote - 1);
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) break;
    field += '"';
  }
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  if (!rest.empty() && rest.front() != separator) return std::nullopt;
  text = rest;
  return field;
}

/// Punctuation separates only if it gives most rows the same number of fields, which prose does not.
bool separates(std::span<const Row> rows, char separator) {
  std::map<std::size_t, std::size_t> rows_by_width;
  for (const Row& row : rows) {
    const std::size_t width = split_fields(row.text, separator).size();
    if (width > 1 && 2 * ++rows_by_width[separator == '\t' ? 0 : width] > rows.size()) return true;
  }
  return false;
}

char separator_of(std::span<const Row> rows) {
  for (const char separator : {'\t', ';', '|', ','}) {
    if (separates(rows.last(std::min(rows.size(), kSeparatorSampleRows)), separator)) return separator;
  }
  return ' ';
}

}  // namespace

void Table::fail(const Row& row, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", name, row.line, cause));
}

Table read_table(const std::string& path) {
  LineReader reader(path);
  return read_table(reader, Encoding::kUtf8);
}

Table read_table(LineReader& reader, Encoding encoding) {
  Table table{.name = reader.name()};
  std::size_t bytes = 0;
  while (const auto line = encoding == Encoding::kUtf8 ? reader.next() : reader.next_unchecked()) {
    bytes += line->size() + 1;
    if (bytes > kMaxTableBytes) reader.fail(fmt::format("the file is past the limit of {} MiB", kMaxTableBytes >> 20));
    if (holds_data(*line)) table.rows.push_back({reader.line_number(), std::string(*line)});
  }
  table.separator = separator_of(table.rows);
  for (Row& row : table.rows) row.fields = split_fields(row.text, table.separator);
  return table;
}

bool holds_data(std::string_view line) {
  const bool is_comment = line == "#" || line.starts_with("# ") || line.starts_with("##");
  // Excel's note of the separator.
  const bool is_hint = line.starts_with("sep=") && line.size() <= std::string_view("sep=;").size();
  return !is_comment && !is_hint && line.find_first_not_of(" \t,;|\"") != line.npos;
}

std::vector<std::string> split_fields(std::string_view text, char separator) {
  if (separator == ' ') return split_words(text);
  std::vector<std::string> fields;
  for (; !text.empty(); text.remove_prefix(text.empty() ? 0 : 1)) {
    if (const std::optional<std::string> quoted = take_quoted(text, separator)) {
      fields.emplace_back(trim(*quoted));
    } else {
      const std::string_view field = text.substr(0, text.find(separator));
      fields.emplace_back(trim(field));
      text.remove_prefix(field.size());
    }
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, kSpaces.find(text)));
  }
  return words;
}

std::optional<double> parse_number(std::string_view field) {
  std::string digits(field.substr(field.starts_with('+') ? 1 : 0));
  std::ranges::replace(digits, ',', '.');
  const auto number = to_number<double>(digits);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace freshet::tables
