#include "pipelines/formats/json_format.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/json_dialects.hpp"
#include "pipelines/formats/json_layout.hpp"

namespace freshet::input {
namespace {

static_assert(kRecordPadding >= simdjson::SIMDJSON_PADDING);

/// How far the first record is followed. One of Wikipedia's with its HTML takes a few megabytes at most.
constexpr std::size_t kMaxHeadBytes = 8 << 20;

enum class Dialect { kByShape, kRow, kCirrus, kEnterprise, kWikiExtractor, kSegmentWiki };

Dialect dialect_named_by(const ReadOptions& options) {
  if (options.format == "cirrus") return Dialect::kCirrus;
  if (options.format.starts_with("enterprise")) return Dialect::kEnterprise;
  if (options.format.starts_with("wikiextractor")) return Dialect::kWikiExtractor;
  if (options.format == "segment-wiki") return Dialect::kSegmentWiki;
  return options.paths().empty() && options.format.empty() ? Dialect::kByShape : Dialect::kRow;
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
  JsonParser(const ReadOptions& options, JsonLayout layout) : options_(options), layout_(layout) {}

  void parse(std::string_view text, Batch& batch) override {
    const std::optional<std::string> action_id = std::exchange(action_id_, std::nullopt);
    const JsonValue record = load(text);
    if (looks_like_action(text) && record["index"].is_object() && !record["title"] && named_ != Dialect::kRow) {
      action_id_ = record["index"]["_id"].label();
      return;
    }
    switch (named_ != Dialect::kByShape ? named_ : action_id ? Dialect::kCirrus : dialect_by_shape(record)) {
      case Dialect::kCirrus:
        return read_cirrus(record, action_id.value_or(""), options_, batch);
      case Dialect::kEnterprise:
        return read_enterprise(record, options_, batch);
      case Dialect::kWikiExtractor:
        return read_wikiextractor(record, batch);
      case Dialect::kSegmentWiki:
        return read_segment_wiki(record, batch);
      default:
        note_paths(record, batch);
        return read_row(record, options_, batch);
    }
  }

 private:
  void note_paths(const JsonValue& record, Batch& batch) const {
    for (const std::string& path : paths_) {
      if (!batch.found_paths.contains(path)) {
        record.each_at(path, [&](const JsonValue&) { batch.found_paths.insert(path); });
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

  const ReadOptions& options_;
  JsonLayout layout_;
  Dialect named_ = dialect_named_by(options_);
  std::vector<std::string> paths_ = options_.paths();
  simdjson::dom::parser parser_;
  std::optional<std::string> action_id_;
};

class JsonFormat final : public Format {
 public:
  JsonFormat(ReadOptions options, JsonLayout layout, std::string language = {})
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
  ReadOptions options_;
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

/// What a dump's record says. A user's own "language" field could mean anything, and may differ from row to row.
std::string language_of(std::string_view text, const ReadOptions& options) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (text.empty() || parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) return {};
  const JsonValue record(root, {});
  const auto stated = [](const JsonValue& value) { return std::string(value.is_string() ? value.string() : ""); };
  if (!options.wiki.empty()) {
    constexpr std::string_view kSuffix = "wiki";
    return options.wiki.ends_with(kSuffix) ? options.wiki.substr(0, options.wiki.size() - kSuffix.size()) : "";
  }
  if (record["in_language"]) return stated(record["in_language"]["identifier"]);
  if (record["namespace"] && record["language"] && !record["id"]) return stated(record["language"]);
  return language_of_url(stated(record["url"]));
}

}  // namespace

std::unique_ptr<Format> json_format(Lookahead& source, const ReadOptions& options) {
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

std::unique_ptr<Format> json_lines_format(const ReadOptions& options) {
  return std::make_unique<JsonFormat>(options, JsonLayout::kLines);
}

bool starts_with_json_record(Lookahead& source) {
  constexpr std::size_t kEnoughBytes = 1024;
  std::string_view head = source.peek(kEnoughBytes);
  head.remove_prefix(json_value_start(head));
  return head.starts_with('{') && trim(head.substr(1)).starts_with('"');
}

}  // namespace freshet::input
