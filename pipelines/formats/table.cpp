#include "pipelines/formats/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/csv.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kSeparators = "\t;,|";
constexpr ByteSet kLineEnds("\r\n");
/// Titles, notes and empty rows may come before the header.
constexpr std::size_t kMaxHeaderLine = 50;
constexpr std::size_t kMaxTableHeadBytes = 1 << 20;

/// A line of the file, read as the names of columns.
class Header {
 public:
  /// Nothing unless a separator makes it name the text, and ids or titles if those are required.
  static std::optional<Header> of(std::string_view line, const IngestOptions& options, TableKeys keys) {
    for (const char separator : kSeparators) {
      const Header header(line, separator);
      const auto has = [&](std::string_view name) { return header.has(name); };
      const bool has_key = has("id") || has("_id") || has(or_default(options.title_field, "title"));
      const bool is_keyed = options.id_field.empty() ? has_key || keys == TableKeys::kOptional : has(options.id_field);
      if (is_keyed && std::ranges::any_of(text_fields(options), has)) return header;
    }
    return std::nullopt;
  }

  Header(std::string_view line, char between) : separator(between) {
    try {
      if (!is_utf8(line)) return;
      for (const csv::Cell& cell : csv::cells_of(line, separator)) {
        names.push_back(fold_case(trim(cell.text())));
        has_quotes |= cell.is_quoted;
        is_padded |= !cell.is_quoted && trim(cell.written) != cell.written;
      }
    } catch (const InputError&) {
      // With this separator the line is no row.
    }
  }

  static std::vector<std::string> text_fields(const IngestOptions& options) {
    return options.text_fields.empty() ? std::vector<std::string>{"text"} : options.text_fields;
  }

  std::vector<std::size_t> columns(std::string_view name) const {
    const std::string wanted = fold_case(trim(name));
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (names[place] == wanted) places.push_back(place);
    }
    return places;
  }

  bool has(std::string_view name) const { return !columns(name).empty(); }

  bool may_be_plain_tsv() const { return separator == '\t' && names.size() > 1 && !has_quotes; }

  char separator;
  std::vector<std::string> names;
  bool has_quotes = false;
  bool is_padded = false;  ///< Spaces around its cells are layout, and so are those around the cells below.
};

/// Takes a whole line from the front of the text, unless that has none.
std::optional<std::string_view> take_line(std::string_view& text) {
  const std::size_t end = kLineEnds.find(text);
  if (end == text.size()) return std::nullopt;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  return line;
}

/// Enough lines to tell rows of plain TSV from the lines of one quoted cell.
constexpr std::size_t kPlainRowsCompared = 4;

/// Whether a line is more likely the rest of a quoted cell than a row like `first`: it is indented, quotes are doubled,
/// or it lacks the number that the other starts with.
bool continues_cell(std::string_view first, std::string_view line) {
  if (line.starts_with('\t') || first.find("\"\"") != kNowhere) return true;
  return is_digits(take_until(first, "\t")) && !is_digits(take_until(line, "\t"));
}

/// Much TSV has no quoting, so a quote that opens a cell may never close, or close by chance in a later row. These are
/// the first lines of such a row, if each is a row of its own.
std::vector<std::string_view> plain_rows(std::string_view row, const Header& header) {
  std::vector<std::string_view> rows;
  while (header.may_be_plain_tsv() && !row.empty() && rows.size() < kPlainRowsCompared) {
    const std::optional<std::string_view> whole = take_line(row);
    const std::string_view line = whole ? *whole : std::exchange(row, {});
    if (line.empty()) continue;
    const bool has_all_cells = std::ranges::count(line, '\t') + 1 == std::ssize(header.names);
    if (!has_all_cells || (!rows.empty() && continues_cell(rows[0], line))) return {};
    rows.push_back(line);
  }
  return rows;
}

struct HeaderSearch {
  std::optional<Header> header;
  std::size_t lines = 0;  ///< That were looked at, up to the header.
  std::size_t bytes = 0;  ///< Of those lines.
};

HeaderSearch find_header(std::string_view head, const IngestOptions& options, TableKeys keys) {
  HeaderSearch search;
  std::string_view rest = head;
  for (std::optional<std::string_view> line;
       !search.header && search.lines < kMaxHeaderLine && (line = take_line(rest));) {
    search = {Header::of(*line, options, keys), search.lines + 1, head.size() - rest.size()};
  }
  return search;
}

/// Lists the cells of the first row that has the most, which is likely to be the header.
std::string missing_header_cause(std::string_view head, const IngestOptions& options) {
  constexpr std::size_t kLinesCompared = 5;
  constexpr std::size_t kMaxListBytes = 200;
  std::vector<std::string> widest;
  std::optional<std::string_view> line;
  for (std::size_t lines = 0; lines < kLinesCompared && widest.size() < 2 && (line = take_line(head)); ++lines) {
    if (!is_utf8(*line)) return "the table is not UTF-8; save the file in that encoding";
    for (const char separator : kSeparators) {
      Header header(*line, separator);
      std::erase(header.names, "");
      if (header.names.size() > widest.size()) widest = std::move(header.names);
    }
  }
  std::string names;
  for (const std::string& name : widest) {
    if (names.size() + name.size() < kMaxListBytes) names += fmt::format(" \"{}\"", name);
  }
  const std::string key = options.id_field.empty() ? "" : fmt::format(" and \"{}\"", options.id_field);
  return fmt::format(
      "the table needs a header that names \"{}\"{} (see `text_field`, `id_field` and `title_field`); it "
      "starts with{}",
      Header::text_fields(options).front(), key, names.empty() ? " no names" : names);
}

/// Which cells of a row hold each field.
struct Columns {
  using Place = std::optional<std::size_t>;
  using Places = std::vector<std::size_t>;

  /// Throws InputError if two columns have the name of a field that takes one value.
  Columns(const Header& header, const IngestOptions& options) {
    // Jira repeats a column for each label and each comment.
    const auto find_all = [&](std::string_view name) {
      Places places = header.columns(name);
      if (places.empty()) return places;
      found.emplace(name);
      needed = std::max(needed, places.back() + 1);
      return places;
    };
    const auto find = [&](std::string_view name) {
      const Places places = find_all(name);
      if (places.size() > 1) throw InputError(fmt::format("the table has two columns named \"{}\"", name));
      return places.empty() ? Place() : places[0];
    };
    id = find(or_default(options.id_field, header.has("id") ? "id" : "_id"));
    title = find(or_default(options.title_field, "title"));
    revision = find("revision");
    redirect = find("redirect_to");
    deleted = find("deleted");
    links = find_all(or_default(options.links_field, "links_out"));
    tags = find_all(or_default(options.tags_field, "tags"));
    for (const std::string& name : Header::text_fields(options)) {
      std::ranges::copy(find_all(name), std::back_inserter(texts));
    }
  }

  Place id, title, revision, redirect, deleted;
  Places links, tags, texts;
  std::size_t needed = 0;  ///< The cells up to the last that is read.
  std::set<std::string> found;
};

/// pandas writes 12.0 in a column that has gaps.
std::string without_point(std::string cell) {
  if (const std::size_t digits = kDigits.skip(cell); digits > 0 && cell.substr(digits) == ".0") cell.resize(digits);
  return cell;
}

std::uint64_t revision_in(std::string_view cell) { return cell.empty() ? 0 : whole_number(cell, "\"revision\""); }

/// A spreadsheet rounds long numbers to such as 1.23457E+11, which makes one key of many.
void require_unrounded(std::string_view id) {
  static constexpr ByteSet kMantissa("0123456789.,");
  const std::size_t end = kMantissa.skip(id);
  if (end > 0 && starts_with_any_case(id.substr(end), "e+") && kDigits.skip(id, end + 2) == id.size()) {
    throw InputError(fmt::format("the id {} has been rounded; save its column as text", id));
  }
}

class RowParser final : public Parser {
 public:
  RowParser(const Header& header, const Columns& columns) : header_(header), columns_(columns) {}

  void parse(std::string_view record, ParsedRecords& parsed) override {
    require_utf8(record);
    const std::vector<std::string_view> rows = plain_rows(record, header_);
    if (rows.empty()) return read(csv::cells_of(record, header_.separator), parsed);
    for (const std::string_view row : rows) read(cells_between_tabs(row), parsed);
  }

 private:
  /// A cell may still be in quotes, if they hold no tab.
  static std::vector<csv::Cell> cells_between_tabs(std::string_view row) {
    std::vector<csv::Cell> cells;
    for (std::size_t start = 0, end = 0; start <= row.size(); start = end + 1) {
      end = std::min(row.find('\t', start), row.size());
      cells.push_back(csv::cells_of(row.substr(start, end - start), '\t', csv::StrayQuotes::kKeep)[0]);
    }
    return cells;
  }

  void read(std::vector<csv::Cell> cells, ParsedRecords& parsed) {
    cells_ = std::move(cells);
    if (std::ranges::all_of(cells_, is_empty) || repeats_header()) return;
    require_width();
    if (parsed.found_paths.empty()) parsed.found_paths = columns_.found;
    Article article{.id = without_point(label(columns_.id)),
                    .revision = revision_in(without_point(label(columns_.revision))),
                    .title = label(columns_.title),
                    .text = text(),
                    .links_out = items(columns_.links, "|;\n"),
                    .redirect_to = label(columns_.redirect),
                    .deleted = csv::is_true(label(columns_.deleted), "deleted"),
                    .tags = items(columns_.tags, "|;\n,")};
    require_unrounded(article.id);
    parsed.add_row(std::move(article));
  }

  static bool is_empty(const csv::Cell& cell) { return trim(cell.written).empty(); }

  /// As in files that were joined.
  bool repeats_header() const {
    const auto is_name = [](const csv::Cell& cell, const std::string& name) {
      return fold_case(trim(cell.written)) == name;
    };
    return std::ranges::equal(cells_, header_.names, is_name);
  }

  /// Cells that have moved to other columns would be misread in silence.
  void require_width() const {
    const std::size_t width = header_.names.size();
    const auto beyond = std::span(cells_).subspan(std::min(width, cells_.size()));
    if (cells_.size() >= columns_.needed && std::ranges::all_of(beyond, is_empty)) return;
    throw InputError(fmt::format(
        "the row has {} cell{}, and the header {}; a cell that holds a separator or a line break must be in quotes",
        cells_.size(), cells_.size() == 1 ? "" : "s", width));
  }

  std::string label(Columns::Place place) const { return place ? std::string(trim(cells_[*place].text())) : ""; }

  std::vector<std::string> items(const Columns::Places& places, std::string_view marks) const {
    std::vector<std::string> all;
    for (const std::size_t place : places) {
      std::ranges::move(csv::items_of(label(place), marks), std::back_inserter(all));
    }
    return all;
  }

  std::string text() const {
    std::string joined;
    for (const std::size_t place : columns_.texts) {
      const std::string part = header_.is_padded && !cells_[place].is_quoted ? label(place) : cells_[place].text();
      if (!part.empty()) append_line(joined, part);
    }
    return joined;
  }

  const Header& header_;
  const Columns& columns_;
  std::vector<csv::Cell> cells_;
};

class TableFormat final : public Format {
 public:
  TableFormat(Header header, std::uint64_t header_line, const IngestOptions& options)
      : header_(std::move(header)), columns_(header_, options), header_line_(header_line) {}

  std::string_view terminator() const override { return {}; }

  std::size_t record_size(std::string_view text) const override {
    const std::size_t size = csv::row_size(text, header_.separator);
    if (!header_.may_be_plain_tsv()) return size;
    // A line that is not whole yet tells nothing.
    const std::string_view lines = text.substr(0, size != kNowhere ? size : text.find_last_of("\r\n") + 1);
    const std::size_t rows = plain_rows(lines, header_).size();
    return rows >= (size != kNowhere ? 2 : kPlainRowsCompared) ? kLineEnds.find(text) + 1 : size;
  }

  // A tab at either end marks an empty cell.
  std::string_view content_of(std::string_view record) const override {
    if (record.starts_with(kByteOrderMark)) record.remove_prefix(kByteOrderMark.size());
    return record.substr(0, record.size() - (record.ends_with('\n') || record.ends_with('\r') ? 1 : 0));
  }

  bool is_last_record(std::string_view rest) const override {
    if (csv::has_open_quote(rest, header_.separator) && plain_rows(rest, header_).empty()) {
      throw InputError("the table is truncated, or a cell opens a quote that is never closed");
    }
    return !rest.empty();
  }

  bool is_table() const override { return true; }
  std::uint64_t first_line() const override { return header_line_ + 1; }
  std::unique_ptr<Parser> parser() const override { return std::make_unique<RowParser>(header_, columns_); }

 private:
  Header header_;
  Columns columns_;
  std::uint64_t header_line_;
};

}  // namespace

bool has_table_header(std::string_view head, const IngestOptions& options, TableKeys keys) {
  return find_header(head, options, keys).header.has_value();
}

std::unique_ptr<Format> table_format(Lookahead& source, const IngestOptions& options) {
  for (std::size_t wanted = 1;;) {
    const std::string_view bytes = source.peek(wanted);
    const bool is_all = bytes.size() < wanted;
    // A header that ends the file has no line end, and one that ends in CR may have half of one.
    std::string head(bytes.substr(0, std::min(bytes.size() - (bytes.ends_with('\r') ? 1 : 0), kMaxTableHeadBytes)));
    if (is_all) head += '\n';
    HeaderSearch search = find_header(head, options, TableKeys::kRequired);
    const bool is_exhausted = is_all || search.lines == kMaxHeaderLine || bytes.size() > kMaxTableHeadBytes;
    // A title above the header may hold the word "text" too, so a header without keys is the last resort.
    if (!search.header && is_exhausted) search = find_header(head, options, TableKeys::kOptional);
    if (search.header) {
      source.skip(std::min(search.bytes, bytes.size()));
      try {
        return std::make_unique<TableFormat>(std::move(*search.header), search.lines, options);
      } catch (const InputError& error) {
        source.fail(error.what());
      }
    }
    if (is_exhausted) {
      throw UnknownFormat(fmt::format("{}: {}", source.name(), missing_header_cause(head, options)));
    }
    wanted = bytes.size() + 1;
  }
}

}  // namespace freshet::input
