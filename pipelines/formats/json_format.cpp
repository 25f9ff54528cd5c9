#include "pipelines/formats/json_format.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/json_dialects.hpp"

namespace freshet::input {
namespace {

/// The quote that closes the string which opens at `start`.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  std::size_t at = start;
  while ((at = text.find('"', at + 1)) != kNowhere) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) break;
  }
  return at;
}

/// Where the first value starts, past the white space, commas and brackets of an array around it.
std::size_t json_value_start(std::string_view text) {
  static constexpr ByteSet kBetweenValues(" \t\r\n,[]");
  return kBetweenValues.skip(text);
}

/// Where the first value ends, or npos if it goes on further. It matches brackets and quotes, and checks nothing else.
std::size_t json_value_end(std::string_view text) {
  static constexpr ByteSet kInObject("\"{}");
  static constexpr ByteSet kAfterScalar(",]\n{");
  std::size_t at = json_value_start(text);
  if (at == text.size()) return kNowhere;
  if (text[at] != '{' && text[at] != '"') return (at = kAfterScalar.find(text, at)) < text.size() ? at : kNowhere;
  for (std::size_t depth = 0; (at = kInObject.find(text, at)) < text.size(); ++at) {
    if (text[at] != '"') {
      depth = text[at] == '{' ? depth + 1 : depth - 1;
    } else if ((at = closing_quote(text, at)) == kNowhere) {
      break;
    }
    if (depth == 0) return at + 1;
  }
  return kNowhere;
}

/// How JSON records follow each other in a file.
enum class JsonLayout {
  kLines,
  kArray,
  kValues,  ///< One after another, on any number of lines, as `jq .` prints them.
};

/// Nothing if more of the file is needed to tell.
std::optional<JsonLayout> layout_of(std::string_view head) {
  head.remove_prefix(kSpaces.skip(head));
  if (head.starts_with('[')) {
    const std::size_t next = kSpaces.skip(head, 1);
    if (next == head.size()) return std::nullopt;
    return head[next] == '{' || head[next] == ']' ? JsonLayout::kArray : JsonLayout::kLines;
  }
  const std::size_t line_end = head.find('\n');
  const std::string_view line = head.substr(0, line_end);
  if (!head.starts_with('{')) return line_end == kNowhere ? std::nullopt : std::optional(JsonLayout::kLines);
  if (const std::size_t end = json_value_end(line); end != kNowhere) {
    const std::string_view after = trim(line.substr(end));
    if (after.starts_with('{') || after.starts_with(',')) return JsonLayout::kValues;
    return line_end == kNowhere ? std::nullopt : std::optional(JsonLayout::kLines);
  }
  // The first line is either a bad record, or the first of several that make one.
  const std::size_t next = line_end == kNowhere ? head.size() : kSpaces.skip(head, line_end);
  if (next == head.size()) return std::nullopt;
  return head[next] == '"' ? JsonLayout::kValues : JsonLayout::kLines;
}

static_assert(kRecordPadding >= simdjson::SIMDJSON_PADDING);

/// How far the first record is followed. One of Wikipedia's with its HTML takes a few megabytes at most.
constexpr std::size_t kMaxHeadBytes = 8 << 20;

enum class Dialect { kByShape, kRow, kCirrus, kEnterprise, kWikiExtractor, kSegmentWiki };

Dialect dialect_named_by(const IngestOptions& options) {
  if (options.format == "cirrus") return Dialect::kCirrus;
  if (options.format.starts_with("enterprise")) return Dialect::kEnterprise;
  if (options.format.starts_with("wikiextractor")) return Dialect::kWikiExtractor;
  if (options.format == "segment-wiki") return Dialect::kSegmentWiki;
  return field_paths(options).empty() && options.format.empty() ? Dialect::kByShape : Dialect::kRow;
}

Dialect dialect_by_shape(const JsonValue& record) {
  if (record["page_id"] && record["namespace"] && !record["id"]) return Dialect::kCirrus;
  if (record["name"] && record["identifier"] && !record["text"]) return Dialect::kEnterprise;
  if (record["section_texts"]) return Dialect::kSegmentWiki;
  const JsonValue url = record["url"];
  const bool extracted = url.is_string() && url.string().find("curid=") != kNowhere;
  return extracted && !record["links_out"] && !record["revision"] ? Dialect::kWikiExtractor : Dialect::kRow;
}

/// Whether a record looks like the line that comes before each document of a CirrusSearch dump.
bool looks_like_action(std::string_view record) {
  constexpr std::size_t kMaxActionBytes = 512;
  static constexpr ByteSet kPunctuation(" \t\r\n,[{");
  constexpr std::string_view kKey = "\"index\"";
  if (record.size() > kMaxActionBytes) return false;
  record.remove_prefix(kPunctuation.skip(record));
  if (!record.starts_with(kKey) || record.find("\"text\"") != kNowhere) return false;
  const std::string_view colon = trim(record.substr(kKey.size()));
  return colon.starts_with(':') && trim(colon.substr(1)).starts_with('{');
}

std::string describe(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "the record is not UTF-8; save the file in that encoding";
    case simdjson::DEPTH_ERROR:
      return fmt::format("the record is nested deeper than the limit of {}", simdjson::DEFAULT_MAX_DEPTH);
    case simdjson::TAPE_ERROR:
      return "the record is not valid JSON (a comma, bracket or quote is missing or misplaced)";
    default:
      return fmt::format("the record is not valid JSON ({})", simdjson::error_message(error));
  }
}

class JsonParser final : public Parser {
 public:
  JsonParser(const IngestOptions& options, JsonLayout layout) : options_(options), layout_(layout) {}

  void parse(std::string_view text, ParsedRecords& parsed) override {
    const std::optional<std::string> action_id = std::exchange(action_id_, std::nullopt);
    const JsonValue record = load(text);
    if (looks_like_action(text) && record["index"].is_object() && !record["title"] && named_ != Dialect::kRow) {
      action_id_ = record["index"]["_id"].label();
      return;
    }
    switch (named_ != Dialect::kByShape ? named_ : action_id ? Dialect::kCirrus : dialect_by_shape(record)) {
      case Dialect::kCirrus:
        return read_cirrus(record, action_id.value_or(""), options_, parsed);
      case Dialect::kEnterprise:
        return read_enterprise(record, options_, parsed);
      case Dialect::kWikiExtractor:
        return read_wikiextractor(record, parsed);
      case Dialect::kSegmentWiki:
        return read_segment_wiki(record, parsed);
      default:
        note_paths(record, parsed);
        return read_row(record, options_, parsed);
    }
  }

 private:
  void note_paths(const JsonValue& record, ParsedRecords& parsed) const {
    for (const std::string& path : paths_) {
      if (!parsed.found_paths.contains(path)) {
        record.each_at(path, [&](const JsonValue&) { parsed.found_paths.insert(path); });
      }
    }
  }

  JsonValue load(std::string_view text) {
    if (layout_ != JsonLayout::kLines) text.remove_prefix(json_value_start(text));
    simdjson::dom::element root;
    // Left to itself, the parser would allocate anew for each record that is the longest so far.
    simdjson::error_code error =
        text.size() > parser_.capacity() ? parser_.allocate(std::bit_ceil(text.size())) : simdjson::SUCCESS;
    if (!error) error = parser_.parse(text.data(), text.size(), /*realloc_if_needed=*/false).get(root);
    if (error) throw InputError(describe(error));
    if (!root.is_object()) throw InputError("the record is not a JSON object");
    return {root, "the record"};
  }

  const IngestOptions& options_;
  JsonLayout layout_;
  Dialect named_ = dialect_named_by(options_);
  std::vector<std::string> paths_ = field_paths(options_);
  simdjson::dom::parser parser_;
  std::optional<std::string> action_id_;
};

class JsonFormat final : public Format {
 public:
  JsonFormat(IngestOptions options, JsonLayout layout, std::string language = {})
      : options_(std::move(options)), layout_(layout), language_(std::move(language)) {}

  std::string_view terminator() const override { return layout_ == JsonLayout::kLines ? "\n" : ""; }

  std::size_t record_size(std::string_view text) const override {
    return layout_ == JsonLayout::kLines ? Format::record_size(text) : json_value_end(text);
  }

  bool is_prelude(std::string_view record) const override {
    return looks_like_action(record) && dialect_named_by(options_) != Dialect::kRow;
  }

  bool is_last_record(std::string_view rest) const override {
    const std::string_view value = rest.substr(json_value_start(rest));
    if (value.starts_with('{') && json_value_end(value) == kNowhere) {
      throw InputError("the JSON is truncated in its last record");
    }
    if (layout_ == JsonLayout::kArray && !rest.ends_with(']')) {
      throw InputError("the JSON is truncated: its array has no \"]\"");
    }
    return !(layout_ == JsonLayout::kLines ? rest : value).empty();
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<JsonParser>(options_, layout_); }
  std::string language() const override { return language_; }

 private:
  IngestOptions options_;
  JsonLayout layout_;
  std::string language_;
};

/// The first record that is no action line, or nothing if it is not all there.
std::string_view first_record(std::string_view head, JsonLayout layout) {
  const JsonFormat format({}, layout);
  for (std::size_t size = 0; (size = format.record_size(head)) != kNowhere; head.remove_prefix(size)) {
    const std::string_view record = head.substr(0, size).substr(json_value_start(head.substr(0, size)));
    if (!record.empty() && !looks_like_action(record)) return record;
  }
  return {};
}

/// Of an id such as "dewiki", "frwiktionary" or "zh_yuewiki". Those such as "commonswiki" have none.
std::string language_of_wiki(const std::string& id) {
  constexpr std::size_t kMaxCodeLetters = 3;
  const std::string code = id.substr(0, std::min(id.rfind("wik"), id.find('_')));
  return code.size() <= kMaxCodeLetters || code == "simple" ? code : "";
}

/// What a dump's record says. A user's own "language" field could mean anything, and may differ from row to row.
std::string language_of(std::string_view text, const IngestOptions& options) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (text.empty() || parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) return {};
  const JsonValue record(root, {});
  const auto stated = [](const JsonValue& value) { return std::string(value.is_string() ? value.string() : ""); };
  const std::string wiki = stated(record["wiki"] ? record["wiki"] : record["is_part_of"]["identifier"]);
  if (!options.wiki.empty() && wiki != options.wiki) return language_of_wiki(options.wiki);
  if (record["in_language"]) return stated(record["in_language"]["identifier"]);
  if (record["namespace"] && record["language"] && !record["id"]) return stated(record["language"]);
  return options.wiki.empty() ? language_of_url(stated(record["url"])) : language_of_wiki(options.wiki);
}

}  // namespace

std::unique_ptr<Format> json_format(Lookahead& source, const IngestOptions& options) {
  for (std::size_t wanted = 1;;) {
    const std::string_view head = source.peek(wanted);
    const std::optional<JsonLayout> layout = layout_of(head);
    const std::string_view record = layout ? first_record(head, *layout) : "";
    if (!record.empty() || head.size() < wanted || head.size() > kMaxHeadBytes) {
      const std::string language = language_of(record.empty() ? head.substr(json_value_start(head)) : record, options);
      const bool opens_array = trim(head) == "[";
      return std::make_unique<JsonFormat>(
          options, layout.value_or(opens_array ? JsonLayout::kArray : JsonLayout::kLines), language);
    }
    wanted = head.size() + 1;
  }
}

bool starts_with_json_record(Lookahead& source) {
  constexpr std::size_t kEnoughBytes = 1024;
  std::string_view head = source.peek(kEnoughBytes);
  head.remove_prefix(json_value_start(head));
  return head.starts_with('{') && trim(head.substr(1)).starts_with('"');
}

}  // namespace freshet::input

std::vector<freshet::Article> freshet::parse_json_lines(std::string_view text) {
  using namespace input;
  std::string padded;
  padded.reserve(text.size() + kRecordPadding);
  padded.append(text).append(kRecordPadding, ' ');
  std::vector<RawRecord> records;
  std::string_view rest(padded.data(), text.size());
  for (std::uint64_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (const std::string_view record = trim_record(line); !record.empty()) records.push_back({record, number});
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  ParsedRecords parsed =
      parse_records(JsonFormat({.format = "jsonl"}, JsonLayout::kLines), records, OnBadRecord::kStop);
  if (!parsed.bad.empty()) throw InputError(fmt::format("line {}: {}", parsed.bad[0].line, parsed.bad[0].cause));
  return std::move(parsed.articles);
}
