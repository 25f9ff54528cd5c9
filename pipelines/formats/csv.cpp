#include "pipelines/formats/csv.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::csv {
namespace {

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

bool is_true(std::string_view cell, std::string_view field) {
  constexpr std::string_view kTrue[] = {"true", "yes", "1", "1.0"};
  constexpr std::string_view kFalse[] = {"false", "no", "0", "0.0", ""};
  const std::string word = to_lower(cell);
  if (is_one_of(word, kTrue)) return true;
  if (is_one_of(word, kFalse)) return false;
  throw InputError(fmt::format("\"{}\" must be true or false", field));
}

}  // namespace freshet::csv
