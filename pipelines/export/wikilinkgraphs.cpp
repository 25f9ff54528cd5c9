#include <algorithm>
#include <array>

#include "engine/io/delimited_text.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/export/link_formats.hpp"

namespace freshet::links {
namespace {

using Kind = ArticleName::Kind;

constexpr std::array<std::string_view, 4> kColumns = {"page_id_from", "page_title_from", "page_id_to", "page_title_to"};
/// More lines than this above a header are no title.
constexpr std::size_t kMaxHeadingLines = 10;

struct Layout {
  char separator = '\t';
  std::size_t heading_lines = 0;
  bool quoted = false;  ///< As a spreadsheet saves it. Otherwise quotes between tabs belong to a title.
  std::array<std::size_t, kColumns.size()> columns{0, 1, 2, 3};
};

bool is_id(std::string_view field) { return !field.empty() && field.find_first_not_of("0123456789") == field.npos; }

std::optional<Layout> layout_of_header(std::string_view line, std::size_t place) {
  for (const char separator : {'\t', ',', ';', '|'}) {
    const std::vector<std::string> names = tables::split_fields(to_lower(line), separator);
    Layout layout{separator, place + 1, line.starts_with('"')};
    std::ranges::transform(kColumns, layout.columns.begin(), [&](std::string_view column) {
      return static_cast<std::size_t>(std::ranges::find(names, column) - names.begin());
    });
    if (std::ranges::max(layout.columns) < names.size()) return layout;
  }
  return std::nullopt;
}

std::optional<Layout> layout_of(std::span<const std::string> sample) {
  for (std::size_t place = 0; place < std::min(sample.size(), kMaxHeadingLines); ++place) {
    if (const std::optional<Layout> layout = layout_of_header(sample[place], place)) return layout;
  }
  // A part cut from a file has no header.
  bool has_titles = false;
  for (const std::string& line : sample) {
    const std::vector<std::string> fields = split_names(line, '\t');
    if (fields.size() != kColumns.size() || !is_id(fields[0]) || !is_id(fields[2])) return std::nullopt;
    has_titles = has_titles || (!is_id(fields[1]) && !is_id(fields[3]));
  }
  return has_titles ? std::optional(Layout()) : std::nullopt;
}

/// What a page of the file is in the store, by either of its names.
struct Page {
  std::optional<Found> by_id;
  std::optional<Found> by_title;

  std::optional<Found> found(Kind by) const { return by == Kind::kId && by_id ? by_id : by_title; }
  bool is_stored() const { return by_id || by_title; }
};

/// Pages are renamed, so ids are the better names, but only if the store's are Wikipedia's. That shows only as the
/// file passes, so where ids and titles give different edges, both are kept until the end.
class Matcher {
 public:
  explicit Matcher(const Finder& find) : find_(find) {}

  Page page(const std::string& id, const std::string& title) {
    const Page page{find_(ArticleName::id(id)), find_name(find_, ArticleName::title(title))};
    const bool agree =
        page.by_id && (page.by_title ? page.by_id->article == page.by_title->article : !page.by_id->titled);
    agreements_ += agree;
    conflicts_ += page.by_title && !agree;
    return page;
  }

  void add(const Page& from, const Page& to) {
    const auto by_id = edge_between(from.found(Kind::kId), to.found(Kind::kId));
    const auto by_title = edge_between(from.found(Kind::kTitle), to.found(Kind::kTitle));
    if (by_id) (by_id == by_title ? edges_ : by_id_).push_back(*by_id);
    if (by_title && by_title != by_id) by_title_.push_back(*by_title);
  }

  EdgeList finish(std::uint64_t listed, std::optional<Kind> by) && {
    const Kind kind = by.value_or(agreements_ > conflicts_ ? Kind::kId : Kind::kTitle);
    const Edges& more = kind == Kind::kId ? by_id_ : by_title_;
    edges_.insert(edges_.end(), more.begin(), more.end());
    return {std::move(edges_), listed, kind};
  }

 private:
  const Finder& find_;
  Edges edges_;  ///< That ids and titles agree on.
  Edges by_id_;
  Edges by_title_;
  std::uint64_t agreements_ = 0;
  std::uint64_t conflicts_ = 0;
};

}  // namespace

bool is_wikilinkgraphs(std::span<const std::string> sample) { return layout_of(sample).has_value(); }

EdgeList read_wikilinkgraphs(Lines& lines, const Finder& find, std::optional<Kind> by) {
  const Layout layout = layout_of(lines.sample()).value();
  for (std::size_t skipped = 0; skipped < layout.heading_lines; ++skipped) lines.next();
  const auto [from_id, from_title, to_id, to_title] = layout.columns;
  const auto split = layout.quoted ? tables::split_fields : split_names;

  Matcher matcher(find);
  std::uint64_t listed = 0;
  // A page's links come together, and most pages are not in a small store.
  std::string last_id;
  Page from;
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string> row = split(*line, layout.separator);
    if (row.size() <= std::ranges::max(layout.columns) || !is_id(row[from_id]) || !is_id(row[to_id])) {
      lines.fail("expected the id and title of a page, and those of the page that it links to");
    }
    ++listed;
    if (row[from_id] != last_id) {
      last_id = row[from_id];
      from = matcher.page(last_id, row[from_title]);
    }
    if (from.is_stored()) matcher.add(from, matcher.page(row[to_id], row[to_title]));
  }
  return std::move(matcher).finish(listed, by);
}

}  // namespace freshet::links
