#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipelines/formats/batch.hpp"

namespace freshet::input {

/// Twice the limit on an article's text, to leave room for escapes and further fields.
inline constexpr std::size_t kMaxRecordBytes = 128 << 20;
/// How far past a record's end a parser may read.
inline constexpr std::size_t kRecordPadding = 64;

/// What the user has said about the input.
struct ReadOptions {
  std::string format;  ///< One of format_names(); empty to go by content.
  std::vector<int> namespaces{0};
  std::string wiki;  ///< Such as "enwiki", for a file that mixes wikis; empty for all.

  // Paths into the user's own JSON; empty for freshet's own names.
  std::vector<std::string> text_fields;
  std::string id_field;
  std::string title_field;
  std::string links_field;

  /// All of those that were given.
  std::vector<std::string> paths() const;
  bool wants_namespace(std::int64_t id) const { return std::ranges::find(namespaces, id) != namespaces.end(); }
  bool wants_wiki(std::string_view name) const { return wiki.empty() || name.empty() || name == wiki; }
};

/// One page or row, not parsed yet.
struct Record {
  std::string_view text;  ///< Followed by kRecordPadding bytes that can be read.
  std::uint64_t line = 0;
};

/// Parses records in order, on one thread.
class Parser {
 public:
  virtual ~Parser() = default;
  /// Throws InputError for a bad record, and can go on with the next.
  virtual void parse(std::string_view record, Batch& batch) = 0;
};

/// How one input is cut into records, and how those are parsed. It does not change, so threads share it.
class Format {
 public:
  virtual ~Format() = default;

  /// What ends each record, so that the next can be found from any byte. Empty if there is no such thing.
  virtual std::string_view terminator() const = 0;
  /// The size of the first record, with what comes before it and its terminator, or npos if it goes on further.
  virtual std::size_t record_size(std::string_view text) const;
  /// Whether a record means nothing without the next, so that one parser must see both.
  virtual bool is_prelude(std::string_view /*record*/) const { return false; }
  /// Whether what is left at the end of the input is a last record. Throws InputError if it shows a truncation.
  virtual bool is_last_record(std::string_view rest) const = 0;

  /// A parser that is valid as long as the format is.
  virtual std::unique_ptr<Parser> parser() const = 0;
  /// The language code that the input states, or nothing.
  virtual std::string language() const { return {}; }
};

enum class OnBadRecord { kSkip, kStop };

Batch parse_records(const Format& format, std::span<const Record> records, OnBadRecord policy);

/// The text without white space around it, nor the byte order mark that joining files leaves in front.
std::string_view trim_record(std::string_view text);

/// The language of "https://de.wikipedia.org/...", or nothing.
std::string language_of_url(std::string_view url);

}  // namespace freshet::input
