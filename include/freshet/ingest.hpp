#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "freshet/answers.hpp"
#include "freshet/feed.hpp"
#include "freshet/writer.hpp"

namespace freshet {

/// How far an ingest has come.
struct IngestProgress {
  std::uint64_t bytes_read = 0;   ///< As they are stored, so before decompression.
  std::uint64_t bytes_total = 0;  ///< 0 while that is unknown, as for a pipe.
  std::uint64_t records = 0;      ///< Stored, unchanged or outdated.
  std::uint64_t words = 0;
  bool finishing = false;  ///< The reading has ended, and the vectors are being computed.
  std::string failure;     ///< While `finishing`: as the report's will be, if the reading has failed.
};

struct IngestReport;

/// How an ingest reads its inputs, and what it does at their end.
struct IngestOptions {
  std::string format;              ///< One of input_formats(); empty to go by content.
  std::vector<int> namespaces{0};  ///< Of a wiki's dump; 0 has the articles.
  std::string wiki;                ///< Such as "enwiki", for a file that mixes wikis; empty for all.

  // Paths into JSON of another shape, such as "doc.body", or a table's columns; empty for the names of Article's
  // fields.
  std::vector<std::string> text_fields;
  std::string id_field;
  std::string title_field;
  std::string links_field;

  /// Reads only part `shard` of `shards`, counted from 0, for stores that will be merged.
  std::uint32_t shard = 0;
  std::uint32_t shards = 1;

  bool strict = false;  ///< Stops at the first bad record, which is otherwise skipped with a warning.
  bool prune = false;   ///< Takes the inputs for the whole truth, and removes the records that they lack.
  bool settle = true;   ///< Ends with Writer::settle() if a tenth of the store has changed.

  std::string contact;  ///< Your email or web address, which a download gives to its server.
  std::string ca_file;  ///< The certificates that https trusts; else $SSL_CERT_FILE, or else the system's.

  /// Ends the ingest within a moment. What was read is published, and the same call goes on from there.
  std::stop_token stop;

  // These two are called from other threads, and must neither throw nor wait for the writer.
  std::function<void(std::string_view)> on_warning;
  std::function<void(const IngestProgress&)> on_progress;  ///< Five times a second, and never after the ingest.
  /// Given the report before it is returned, while the writer and what OnOpen has started still run. If the ingest is
  /// about to throw, the report has only the `failure`.
  std::function<void(const IngestReport&)> on_end;

  std::vector<std::string> tags;  ///< Given to every article, beside its own.
  std::string tags_field;         ///< As the other paths.
  std::string templates_file;     ///< More templates whose words wikitext keeps, as in docs/languages.md.

  /// Put before each id, or before the title of a record that has none, which keeps two sources apart. `prune` then
  /// removes only records that have this prefix.
  std::string id_prefix;
  /// As `prune`, even if the input looks incomplete or is of another wiki. It must still be read to its end.
  bool force_prune = false;
};

/// What became of the records. Those that other threads wrote meanwhile are counted too.
struct [[nodiscard]] IngestReport : RecordCounts {
  Info info;  ///< Of the store afterwards.
  /// Empty if the ingest is complete. Otherwise why not: a stop, a missing or damaged input, a record that would
  /// replace another source's, or a bad record while strict. The records before that are published all the same.
  std::string failure;
};

/// Reads files, folders, http(s) URLs, and standard input for "-", in any format and compression of docs/input.md.
///
/// The store answers questions and takes other writes meanwhile, but has one ingest at a time. Throws UsageError for
/// options that cannot be right, and StoreError.
IngestReport ingest(Writer& writer, const std::vector<std::string>& inputs, const IngestOptions& options = {});

/// Starts what runs beside a writer, such as a server. The result is destroyed before that writer is.
using OnOpen = std::function<std::shared_ptr<void>(Writer&)>;

/// As above, with a writer of its own. A new store takes the language that its input states, unless `store_options`
/// name one, so `on_open` may be called for a second writer. If the ingest fails before a new store has its first
/// record, it throws InputError and leaves no store.
IngestReport ingest(const std::filesystem::path& store, const std::vector<std::string>& inputs,
                    const IngestOptions& options = {}, const Options& store_options = {}, const OnOpen& on_open = {});

/// A path, a URL, "-", or records from the caller.
using IngestInput = std::variant<std::string, Feed>;

// As the two above, with feeds among the inputs. However the ingest ends, it ends every feed.
IngestReport ingest(Writer& writer, std::span<const IngestInput> inputs, const IngestOptions& options = {});
IngestReport ingest(const std::filesystem::path& store, std::span<const IngestInput> inputs,
                    const IngestOptions& options = {}, const Options& store_options = {}, const OnOpen& on_open = {});

/// What IngestOptions::format may be.
std::vector<std::string> input_formats();

/// The records of freshet's own JSON Lines. Throws InputError, which starts "line N: ", at the first bad one.
std::vector<Article> parse_json_lines(std::string_view text);

}  // namespace freshet
