#include "engine/tables/columns.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "operators/text/unicode.hpp"

namespace freshet::tables {
namespace {

/// More rows than this above the data are not a heading, and are left for the caller to refuse.
constexpr std::size_t kMaxHeadingRows = 10;
/// Rows that are enough to tell what a column holds.
constexpr std::size_t kSampleRows = 200;

constexpr std::array<std::string_view, 10> kMissingValues = {"",     "-",    "?",   "na",   "n/a",
                                                             "#n/a", "null", "nan", "none", "inf"};

/// The last rows, which are no heading.
std::span<const Row> sample_of(const Table& table) {
  return std::span(table.rows).last(std::min(table.rows.size(), kSampleRows));
}

/// Neither a number in disguise, such as "about 7.5", nor what a spreadsheet leaves for one, such as "#DIV/0!".
bool is_name(std::string_view written) {
  const std::string field = fold_case(written);
  const std::string last_word = field.substr(field.rfind(' ') + 1);
  const bool starts_like_number = field.find_first_of("+-.0123456789") == 0;
  const bool ends_in_fraction = last_word.find_first_of(".,") != last_word.npos && parse_number(last_word);
  const bool is_error = field.starts_with('#') && (field.ends_with('!') || field.ends_with('?'));
  return !starts_like_number && !ends_in_fraction && !is_error && std::ranges::count(kMissingValues, field) == 0;
}

/// Such as "word1" and "word2", or "Text A" and "Text B".
bool are_numbered_names(std::string_view first, std::string_view second) {
  for (const std::string_view stem : {"word", "text", "term", "sentence"}) {
    const auto is_numbered = [&](std::string_view name, std::string_view marks) {
      return name.starts_with(stem) && name.size() <= stem.size() + 2 && marks.find(name.back()) != marks.npos;
    };
    if (is_numbered(to_lower(first), "1a") && is_numbered(to_lower(second), "2b")) return true;
  }
  return first == "a" && second == "b";
}

bool is_header(const Row& row, std::span<const Content> contents) {
  if (row.fields.size() < contents.size()) return false;
  bool has_numbers = false;
  for (std::size_t column = 0; column < contents.size(); ++column) {
    if (contents[column] != Content::kNumbers) continue;
    if (parse_number(row.fields[column])) return false;
    has_numbers |= is_name(row.fields[column]);
  }
  return has_numbers || (row.fields.size() >= 2 && are_numbered_names(row.fields[0], row.fields[1]));
}

}  // namespace

std::vector<Content> column_contents(const Table& table) {
  const std::span<const Row> sample = sample_of(table);
  std::vector<Content> contents;
  for (std::size_t column = 0;; ++column) {
    std::size_t reached = 0;
    std::size_t filled = 0;
    std::size_t numbers = 0;
    for (const Row& row : sample) {
      if (row.fields.size() <= column) continue;
      ++reached;
      filled += !row.fields[column].empty();
      numbers += parse_number(row.fields[column]).has_value();
    }
    if (2 * reached <= sample.size()) return contents;
    contents.push_back(2 * filled < reached    ? Content::kNothing
                       : 2 * numbers >= filled ? Content::kNumbers
                                               : Content::kText);
  }
}

std::vector<std::string> take_heading(Table& table) {
  const std::vector<Content> contents = column_contents(table);
  std::vector<std::string> names;
  std::size_t heading = 0;
  for (std::size_t i = 0; i < std::min(table.rows.size(), kMaxHeadingRows); ++i) {
    const Row& row = table.rows[i];
    if (is_header(row, contents)) {
      // A second row of names gives units, unless the first was a title that happened to fill the columns.
      names.resize(row.fields.size());
      for (std::size_t column = 0; column < names.size(); ++column) {
        names[column] += (names[column].empty() ? "" : " ") + to_lower(row.fields[column]);
      }
      heading = i + 1;
    } else if (row.fields.size() == 1 && contents.size() > 1) {
      heading = i + 1;
    } else if (row.fields.size() >= contents.size()) {
      break;
    }
  }
  table.rows.erase(table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(heading));
  return names;
}

}  // namespace freshet::tables
