#include "pipelines/formats/detection.hpp"

#include <fmt/core.h>

#include "operators/text/scanning.hpp"
#include "pipelines/formats/json_format.hpp"
#include "pipelines/formats/plain_text.hpp"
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

[[noreturn]] void refuse(const Lookahead& source, std::string_view head) {
  std::string_view cause =
      "the format is unknown; freshet reads JSON Lines, Wikipedia's dumps and .txt files (see --format)";
  if (head.starts_with("PAR1")) cause = "this is Parquet; export it to JSON Lines first";
  if (head.starts_with("page_id_from")) cause = "this is a list of links; add it with `freshet links`";
  if (is_multistream_index(head)) cause = "this is the index of a multistream dump; only the dump itself is needed";
  for (const std::string_view field : {":ok", "event:", "id:", "data:"}) {
    if (head.starts_with(field)) cause = "this is an event stream, which has no text; see `freshet follow`";
  }
  throw UnknownFormat(fmt::format("{}: {}", source.name(), cause));
}

std::string name_by_content(Lookahead& source, const std::string& path) {
  const bool named_as_text = is_text_file_name(path);
  const std::string_view head = peek_head(source, [](std::string_view text) {
    return is_json(text) || is_xml_dump(text) || (is_extracted(text) && text.find('\n') != kNowhere);
  });
  if (is_xml_dump(head)) return "xml";
  if (is_extracted(head)) return "wikiextractor-doc";
  if (named_as_text && !is_multistream_index(head)) return starts_with_json_record(source) ? "" : "text";
  if (!is_json(head) || head.starts_with('<')) refuse(source, head);
  return {};
}

}  // namespace

std::unique_ptr<Format> detect_format(Lookahead& source, const std::string& path, const IngestOptions& options) {
  const std::string_view start = peek_head(source, [](std::string_view) { return true; });
  if (start.empty()) return options.format == "text" || is_text_file_name(path) ? text_file_format(path) : nullptr;
  std::string name = options.format;
  if (name == "wikiextractor") name += start.starts_with('<') ? "-doc" : "-json";
  if (name.empty()) name = name_by_content(source, path);

  if (name == "xml") return xml_dump_format(source, options);
  if (name == "text") return text_file_format(path);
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
          "text"};
}
