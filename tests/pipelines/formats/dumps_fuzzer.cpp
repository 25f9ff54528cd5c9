// Every format of a corpus, told by its content. The records must be the same however the bytes arrive.

#include <cstdint>
#include <cstdlib>

#include "engine/io/decoding.hpp"
#include "engine/io/memory_source.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/detection.hpp"
#include "pipelines/formats/timestamp.hpp"
#include "pipelines/ingest/cutter.hpp"
#include "pipelines/ingest/tar.hpp"

namespace freshet::input {
namespace {

/// Each article's title and text, each bad record's line, and what ended the reading.
std::vector<std::string> read_all(const std::string& text, const Format& format, std::size_t step) {
  std::vector<std::string> articles;
  std::vector<std::string> faults;
  const auto parse = [&](const Chunk& chunk) {
    const ParsedRecords parsed = parse_records(format, chunk.records, OnBadRecord::kSkip);
    parse_timestamp(parsed.latest_timestamp);
    for (const Article& article : parsed.articles) {
      if (!is_utf8(articles.emplace_back(article.title + '\n' + article.text))) std::abort();
    }
    for (const BadRecord& bad : parsed.bad) faults.push_back(std::to_string(bad.line));
  };
  MemorySource source(text, step);
  static const Resources kResources{Options()};
  Cutter cutter(source, format, 1, kResources);
  try {
    while (cutter.read()) parse(cutter.take());
    parse(cutter.take_rest());
  } catch (const InputError& error) {
    faults.emplace_back(error.what());
  }
  articles.insert(articles.end(), faults.begin(), faults.end());
  return articles;
}

void read_document(std::unique_ptr<Lookahead> bytes, const std::string& path, const IngestOptions& options) {
  constexpr std::size_t kMaxTextBytes = 1 << 16;
  const std::unique_ptr<Lookahead> source = as_utf8(std::move(bytes));
  const std::unique_ptr<Format> format = detect_format(*source, path, options);
  const std::string text(source->peek(kMaxTextBytes).substr(0, kMaxTextBytes));
  if (format && read_all(text, *format, text.size() + 1) != read_all(text, *format, 1 + text.size() / 16)) std::abort();
}

void read_file(const std::string& stored, const IngestOptions& options) try {
  auto bytes = std::make_unique<Lookahead>(std::make_unique<MemorySource>(stored));
  if (!is_tar(*bytes)) return read_document(std::move(bytes), "corpus", options);
  TarReader archive(std::move(bytes));
  while (auto member = archive.next()) read_document(decompressed(std::move(member->bytes)), member->path, options);
} catch (const InputError&) {
  // Refusing is right.
}

}  // namespace
}  // namespace freshet::input

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string stored(data, data + size);
  freshet::input::read_file(stored, {});
  freshet::input::read_file(stored, {.namespaces = {0, 14}, .text_fields = {"a.b", "a.0.c"}, .links_field = "l.t"});
  try {
    freshet::parse_json_lines(stored);
  } catch (const freshet::InputError&) {
    // Refusing is right.
  }
  freshet::input::date_in_name(stored);
  return 0;
}
