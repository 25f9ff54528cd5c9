#include <algorithm>

#include "pipelines/export/link_formats.hpp"

namespace freshet::links {
namespace {

using Kind = ArticleName::Kind;

/// One way to take the lines.
struct Reading {
  char separator;
  Kind by;
};

std::optional<Found> find_node(const Finder& find, const std::string& name, Kind by) {
  if (name.empty()) return std::nullopt;
  if (name.starts_with(kIdMark)) {
    if (const auto found = find(ArticleName::id(name.substr(kIdMark.size())))) return found;
  }
  return find_name(find, {by, name});
}

void add_line(std::string_view line, const Finder& find, Reading reading, EdgeList& list) {
  const std::vector<std::string> names = split_names(line, reading.separator);
  if (names.empty()) return;
  list.listed += names.size() - 1;
  const std::optional<Found> from = find_node(find, names.front(), reading.by);
  for (std::size_t i = 1; from && i < names.size(); ++i) {
    if (const auto edge = edge_between(from, find_node(find, names[i], reading.by))) list.edges.push_back(*edge);
  }
}

/// Titles hold commas and spaces, and some are numbers, so the text alone does not tell. The best reading is the one
/// that finds most edges in the store, and on a tie the one that most looks like the text.
Reading best_reading(std::span<const std::string> sample, const Finder& find, std::optional<Kind> by) {
  const auto sample_has = [&](char c) {
    return std::ranges::any_of(sample, [&](const std::string& line) { return line.find(c) != line.npos; });
  };
  const bool is_numeric = sample.back().find_first_not_of("0123456789\t;|, ") == std::string::npos;
  std::optional<Reading> best;
  std::size_t most = 0;
  for (const char separator : std::string_view(sample_has('\t') ? "\t" : ";|, ")) {
    if (separator != ' ' && !sample_has(separator)) continue;
    for (const Kind kind : {Kind::kTitle, Kind::kId}) {
      EdgeList trial;
      const Reading reading{separator, by.value_or(kind)};
      for (const std::string& line : sample) add_line(line, find, reading, trial);
      if (!best || trial.edges.size() > most) best = reading;
      most = std::max(most, trial.edges.size());
    }
  }
  if (most == 0 && is_numeric && !by) best->by = Kind::kId;
  return *best;
}

}  // namespace

EdgeList read_adjacency_list(Lines& lines, const Finder& find, std::optional<Kind> by) {
  const Reading reading = best_reading(lines.sample(), find, by);
  EdgeList list{.matched_by = reading.by};
  while (const std::optional<std::string_view> line = lines.next()) add_line(*line, find, reading, list);
  return list;
}

}  // namespace freshet::links
