#include "pipelines/formats/format.hpp"

#include <string.h>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet::input {

std::vector<std::string> ReadOptions::paths() const {
  std::vector<std::string> all = text_fields;
  all.insert(all.end(), {id_field, title_field, links_field});
  std::erase(all, "");
  return all;
}

std::size_t Format::record_size(std::string_view text) const {
  const std::string_view end = terminator();
  const auto* found = static_cast<const char*>(::memmem(text.data(), text.size(), end.data(), end.size()));
  return found == nullptr ? std::string_view::npos : static_cast<std::size_t>(found - text.data()) + end.size();
}

Batch parse_records(const Format& format, std::span<const Record> records, OnBadRecord policy) {
  Batch batch;
  batch.articles.reserve(records.size());
  const std::unique_ptr<Parser> parser = format.parser();
  for (const Record& record : records) {
    try {
      parser->parse(record.text, batch);
    } catch (const InputError& error) {
      batch.bad.push_back({record.line, error.what()});
      if (policy == OnBadRecord::kStop) break;
    }
  }
  return batch;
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
