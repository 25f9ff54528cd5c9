#include "pipelines/export/edge_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/delimited_text.hpp"
#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/export/link_formats.hpp"

namespace freshet::links {
namespace {

/// Enough to tell the format, the separator and what the names are.
constexpr std::size_t kSampleLines = 1000;

}  // namespace

Lines::Lines(LineReader& reader) : reader_(reader) {
  while (sample_.size() < kSampleLines) {
    const std::optional<std::string_view> line = read();
    if (!line) break;
    sample_.emplace_back(*line);
    sample_numbers_.push_back(reader_.line_number());
  }
}

std::optional<std::string_view> Lines::next() { return ++given_ <= sample_.size() ? sample_[given_ - 1] : read(); }

void Lines::fail(std::string_view cause) const {
  if (given_ > sample_.size()) reader_.fail(cause);
  throw InputError(fmt::format("{}:{}: {}", reader_.name(), sample_numbers_[given_ - 1], cause));
}

std::optional<std::string_view> Lines::read() {
  std::optional<std::string_view> line = reader_.next();
  while (line && !tables::holds_data(*line)) line = reader_.next();
  return line;
}

std::vector<std::string> split_names(std::string_view line, char separator) {
  if (separator != '\t') return tables::split_fields(line, separator);
  std::vector<std::string> names;
  while (!trim(line).empty()) {
    const std::string_view name = line.substr(0, line.find(separator));
    names.emplace_back(trim(name));
    line.remove_prefix(std::min(name.size() + 1, line.size()));
  }
  return names;
}

std::optional<Found> find_name(const Finder& find, const ArticleName& name) {
  const std::optional<Found> found = find(name);
  if (found || !name.text.starts_with('"')) return found;
  const std::vector<std::string> unquoted = tables::split_fields(name.text, '\t');
  return unquoted.empty() ? std::nullopt : find({name.kind, unquoted.front()});
}

std::optional<Edge> edge_between(std::optional<Found> from, std::optional<Found> to) {
  if (!from || !to || from->through_redirect || from->article == to->article) return std::nullopt;
  return std::pair(from->article, to->article);
}

EdgeList read_edge_list(LineReader& reader, const Finder& find, std::optional<ArticleName::Kind> by) {
  Lines lines(reader);
  if (lines.sample().empty()) return {};
  if (is_wikilinkgraphs(lines.sample())) return read_wikilinkgraphs(lines, find, by);
  if (lines.sample().front().starts_with("{\"") || lines.sample().front().starts_with('<')) {
    throw InputError(reader.name() + ": this is no list of links; articles and their links go to `freshet ingest`");
  }
  return read_adjacency_list(lines, find, by);
}

}  // namespace freshet::links
