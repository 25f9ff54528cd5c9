#include "pipelines/formats/detection.hpp"

#include <fmt/core.h>

#include <optional>

#include "engine/io/url.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/article_files.hpp"
#include "pipelines/formats/json_format.hpp"
#include "pipelines/formats/table.hpp"
#include "pipelines/formats/web_page.hpp"
#include "pipelines/formats/wikiextractor.hpp"
#include "pipelines/formats/xml_dump.hpp"

namespace freshet::input {
namespace {

/// How far into an input its first record is looked for.
constexpr std::size_t kHeadBytes = 64 << 10;

/// The input from its first character, up to where `suffices` is content.
template <class Condition>
std::string_view peek_head(Lookahead& source, Condition suffices) {
  for (std::size_t wanted = 1;;) {
    const std::string_view bytes = source.peek(wanted);
    const std::string_view head = bytes.substr(kSpaces.skip(bytes));
    const bool enough = head.empty() ? bytes.size() > kMaxRecordBytes : suffices(head) || head.size() >= kHeadBytes;
    if (enough || bytes.size() < wanted) return head;
    wanted = bytes.size() + (head.empty() && bytes.size() > kHeadBytes ? bytes.size() : 1);
  }
}

bool is_xml_dump(std::string_view head) { return head.starts_with('<') && head.find("<mediawiki") != kNowhere; }
bool is_extracted(std::string_view head) { return head.starts_with("<doc id="); }

/// A few bad lines may come first, such as a title.
bool is_json(std::string_view head) {
  return head.starts_with('{') || head.starts_with('[') || head.find("\n{\"") != kNowhere;
}

bool is_multistream_index(std::string_view head) {
  const std::size_t first = kDigits.skip(head);
  const std::size_t second = kDigits.skip(head, first + 1);
  return first >= 3 && second > first + 1 && second < head.size() && head[first] == ':' && head[second] == ':';
}

/// With its end. Empty if it has none.
std::string_view first_line(std::string_view head) { return head.substr(0, head.find_first_of("\r\n") + 1); }

/// A spreadsheet saves "Unicode text" under the name of a text file.
bool is_saved_sheet(std::string_view head, const IngestOptions& options) {
  const std::string_view line = first_line(head);
  return line.find('\t') != kNowhere && has_table_header(line, options);
}

/// Why an input that is known for something else is no corpus, or nothing.
std::string_view what_else(std::string_view head) {
  if (head.starts_with("page_id_from")) return "this is a list of links; add it with `freshet links`";
  if (is_multistream_index(head)) return "this is the index of a multistream dump; only the dump itself is needed";
  for (const std::string_view field : {":ok", "event:", "id:", "data:"}) {
    if (head.starts_with(field)) return "this is an event stream, which has no text; see `freshet follow`";
  }
  if (starts_as_html(head)) return "this is a web page, and no dump; to read it as one article, give `format` html";
  return {};
}

[[noreturn]] void refuse(const Lookahead& source, std::string_view cause) {
  throw UnknownFormat(fmt::format("{}: {}", source.name(), cause));
}

/// JSON among pages is more often a site's settings than a corpus, so its first record has to be sound.
std::unique_ptr<Format> json_among_pages(Lookahead& source, const IngestOptions& options) {
  constexpr std::size_t kEnoughBytes = 4 << 20;
  std::unique_ptr<Format> format = json_format(source, options);
  const std::string_view head = source.peek(kEnoughBytes);
  const std::size_t size = format->record_size(head);
  if (size == kNowhere && head.size() >= kEnoughBytes) return format;
  const std::string_view content = format->content_of(head.substr(0, size));
  const std::string padded = std::string(content).append(kRecordPadding, ' ');
  const RawRecord record{{padded.data(), content.size()}};
  const ParsedRecords parsed = parse_records(*format, {&record, 1}, {});
  if (!parsed.bad.empty()) refuse(source, parsed.bad.front().cause);
  return format;
}

/// Empty for JSON.
std::string name_by_content(Lookahead& source, const std::string& path, const IngestOptions& options) {
  const FileKind kind = kind_of_file(path);
  if (kind == FileKind::kMarkdown) return "markdown";
  if (kind == FileKind::kWikitext) return "wikitext";
  const bool may_be_table = kind != FileKind::kText && kind != FileKind::kHtml;
  const std::string_view head = peek_head(source, [&](std::string_view text) {
    return is_json(text) || is_xml_dump(text) || (is_extracted(text) && text.find('\n') != kNowhere) ||
           (may_be_table && has_table_header(text, options));
  });
  // What comes from a server in place of a dump is a page too, and must not take the dump's place.
  const bool is_local = path != "-" && !http::is_url(source.name());
  if (is_xml_dump(head) && !starts_as_html(head)) return "xml";
  if (kind == FileKind::kHtml || (kind == FileKind::kUnnamed && is_local && starts_as_html(head))) return "html";
  if (is_extracted(head)) return "wikiextractor-doc";
  if (kind == FileKind::kText && !is_multistream_index(head)) {
    if (is_saved_sheet(head, options)) return "csv";
    return starts_with_json_record(source) ? "" : "text";
  }
  if (!head.starts_with('{') && has_table_header(head, options)) return "csv";
  const std::string_view cause = what_else(head);
  if (kind == FileKind::kTable && cause.empty()) return starts_with_json_record(source) ? "" : "csv";
  const bool is_titled_json = (kind == FileKind::kDump || path == "-") && json_title_size(head) > 0U;
  if ((is_json(head) || (is_titled_json && cause.empty())) && !head.starts_with('<')) return {};
  if (has_table_header(first_line(head), options, TableKeys::kOptional)) return "csv";
  refuse(source, cause.empty()
                     ? "the format is unknown; freshet reads JSON Lines, Wikipedia's dumps, CSV with a column "
                       "named \"text\", and .txt, .md, .html and .wiki files (see `format` and `text_field`)"
                     : cause);
}

/// The kind of file that a format makes one article of, if it does.
std::optional<FileKind> article_kind(std::string_view format) {
  if (format == "text") return FileKind::kText;
  if (format == "markdown") return FileKind::kMarkdown;
  if (format == "wikitext") return FileKind::kWikitext;
  return format == "html" ? std::optional(FileKind::kHtml) : std::nullopt;
}

}  // namespace

FileKind kind_of_file(std::string_view path, const IngestOptions& options) {
  return article_kind(options.format).value_or(kind_of_file(path));
}

std::unique_ptr<Format> detect_format(Lookahead& source, const FilePlace& place, const IngestOptions& options,
                                      const std::shared_ptr<const Sites>& sites) {
  const std::string_view start = peek_head(source, [](std::string_view) { return true; });
  if (start.empty()) {
    const FileKind kind = kind_of_file(place.path, options);
    return is_article_file(kind) ? article_file_format(place, kind, sites) : nullptr;
  }
  std::string name = options.format;
  if (name == "wikiextractor") name += start.starts_with('<') ? "-doc" : "-json";
  // After its magic number comes a Thrift structure, whose first field is a number.
  if (constexpr std::string_view kParquet = "PAR1\x15"; source.peek(kParquet.size()).starts_with(kParquet)) {
    refuse(source,
           R"(this is Parquet, which the Python module reads: import freshet; freshet.ingest("STORE", "FILE"))");
  }
  if (name.empty()) name = name_by_content(source, place.path, options);

  if (const std::optional<FileKind> kind = article_kind(name)) return article_file_format(place, *kind, sites);
  if (name == "xml") return xml_dump_format(source, options);
  if (name == "csv" || name == "tsv") return table_format(source, options);
  if (name.empty() && place.among_pages && !must_be_corpus(place.path, /*among_pages=*/true))
    return json_among_pages(source, options);
  if (name != "wikiextractor-doc") return json_format(source, options);
  return extracted_documents_format(
      peek_head(source, [](std::string_view head) { return head.find('\n') != kNowhere; }));
}

}  // namespace freshet::input

std::vector<std::string> freshet::input_formats() {
  return {"jsonl",
          "cirrus",
          "xml",
          "enterprise",
          "enterprise-structured",
          "wikiextractor",
          "wikiextractor-json",
          "wikiextractor-doc",
          "segment-wiki",
          "huggingface",
          "text",
          "csv",
          "tsv",
          "markdown",
          "html",
          "wikitext"};
}
