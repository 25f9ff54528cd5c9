#include "pipelines/formats/format.hpp"

#include <fmt/core.h>
#include <simdjson.h>
#include <string.h>

#include "freshet/errors.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::input {

void ParsedRecords::add(Article article) {
  validate(article);
  articles.push_back(std::move(article));
}

void ParsedRecords::note_edit_time(std::string_view timestamp) {
  if (timestamp > latest_timestamp && kDigits.has(timestamp[0])) latest_timestamp = timestamp;
}

void require_utf8(std::string_view text) {
  if (!text.empty() && !simdjson::validate_utf8(text.data(), text.size())) {
    throw InputError("the text is not UTF-8; save the file in that encoding");
  }
}

std::uint64_t whole_number(std::string_view text, std::string_view what) {
  if (const auto number = to_number<std::uint64_t>(trim(text))) return *number;
  throw InputError(fmt::format("{} is not a whole number from 0 to 2^64 - 1", what));
}

std::vector<std::string> field_paths(const IngestOptions& options) {
  std::vector<std::string> all = options.text_fields;
  all.insert(all.end(), {options.id_field, options.title_field, options.links_field});
  std::erase(all, "");
  return all;
}

std::size_t Format::record_size(std::string_view text) const {
  const std::string_view end = terminator();
  const auto* found = static_cast<const char*>(::memmem(text.data(), text.size(), end.data(), end.size()));
  return found == nullptr ? std::string_view::npos : static_cast<std::size_t>(found - text.data()) + end.size();
}

ParsedRecords parse_records(const Format& format, std::span<const RawRecord> records, OnBadRecord policy) {
  ParsedRecords parsed;
  parsed.articles.reserve(records.size());
  const std::unique_ptr<Parser> parser = format.parser();
  for (const RawRecord& record : records) {
    try {
      parser->parse(record.text, parsed);
    } catch (const InputError& error) {
      parsed.bad.push_back({record.line, error.what()});
      if (policy == OnBadRecord::kStop) break;
    }
  }
  return parsed;
}

std::string_view trim_record(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  text = trim(text);
  return text.starts_with(kByteOrderMark) ? trim(text.substr(kByteOrderMark.size())) : text;
}

std::string language_of_url(std::string_view url) {
  const std::size_t host = url.find("://");
  const std::size_t dot = url.find('.');
  if (host == std::string_view::npos || dot == std::string_view::npos || dot < host) return {};
  if (!url.substr(dot).starts_with(".wikipedia.org")) return {};
  const std::string_view code = url.substr(host + 3, dot - host - 3);
  return code == "www" ? "" : std::string(code);
}

}  // namespace freshet::input
