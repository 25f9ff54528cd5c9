#pragma once

#include <span>

#include "pipelines/export/edge_list.hpp"

namespace freshet::links {

/// The lines that hold data, of which the first have been read ahead.
class Lines {
 public:
  explicit Lines(LineReader& reader);

  /// The first lines, or none if there are no more.
  std::span<const std::string> sample() const { return sample_; }
  /// Valid until the next call.
  std::optional<std::string_view> next();
  /// Throws InputError about the line that next() gave.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::optional<std::string_view> read();

  LineReader& reader_;
  std::vector<std::string> sample_;
  std::vector<std::uint64_t> sample_numbers_;
  std::size_t given_ = 0;
};

/// Between tabs, quotes are left in place, since a title may have them.
std::vector<std::string> split_names(std::string_view line, char separator);
/// Tries a name in quotes also without them.
std::optional<Found> find_name(const Finder& find, const ArticleName& name);

/// The edge between two names, if the store has both and the first is no redirect.
std::optional<Edge> edge_between(std::optional<Found> from, std::optional<Found> to);

/// Whether the lines have the header of WikiLinkGraphs, or its rows: an id, a title, an id and a title.
bool is_wikilinkgraphs(std::span<const std::string> sample);
EdgeList read_wikilinkgraphs(Lines& lines, const Finder& find, std::optional<ArticleName::Kind> by);

/// Each line names an article and then those that it links to.
EdgeList read_adjacency_list(Lines& lines, const Finder& find, std::optional<ArticleName::Kind> by);

}  // namespace freshet::links
