#include "pipelines/ingest/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "freshet/lists.hpp"
#include "operators/language/languages.hpp"
#include "pipelines/formats/file_names.hpp"
#include "pipelines/formats/timestamp.hpp"
#include "pipelines/ingest/tar.hpp"

namespace freshet::input {
namespace {

/// Nothing if a size is unknown.
std::optional<std::uint64_t> bytes_in(std::span<const InputSplit> splits) {
  std::uint64_t total = 0;
  for (const InputSplit& split : splits) {
    if (!split.input.size) return std::nullopt;
    total += split.end.value_or(*split.input.size) - split.begin;
  }
  return total;
}

}  // namespace

Reader::InputDigest::InputDigest(const IngestOptions& options) {
  digester_.add(
      fmt::format("{}/{} {} {}", options.shard, options.shards, options.strict, fmt::join(options.namespaces, ",")));
  digester_.add(options.format)
      .add(options.wiki)
      .add(options.id_field)
      .add(options.title_field)
      .add(options.links_field);
  for (const std::string& field : options.text_fields) digester_.add(field);
  if (!options.tags_field.empty()) digester_.add("tags in " + options.tags_field);
  for (const std::string& tag : options.tags) digester_.add("tag " + tag);
  if (!options.templates_file.empty()) {
    for (const ListRow& rule : read_lines(options.templates_file).rows) digester_.add(rule.text);
  }
}

void Reader::InputDigest::add(const InputSplit& split) {
  const Input& input = split.input;
  digester_.add(input.kind == Input::Kind::kUrl ? input.location : input.path).add(input.version);
  digester_.add(fmt::format("{} {} {}", input.size.value_or(0), split.begin, split.end.value_or(0)));
  is_certain_ &= !input.version.empty();
}

Reader::Reader(const IngestOptions& options, Destination& destination, Feeder& feeder, ReadProgress& progress)
    : options_(options),
      destination_(destination),
      feeder_(feeder),
      progress_(progress),
      connection_({.contact = options.contact, .ca_file = options.ca_file, .on_wait = [&feeder] { feeder.on_wait(); }},
                  options.on_warning),
      access_{destination.workers(), connection_.on_wait, &connection_,
              [&progress](std::size_t size) { progress.bytes_read += size; }} {}

void Reader::read(const std::vector<std::string>& arguments) {
  std::vector<Input> inputs = list_inputs(arguments, destination_.folder(), connection_);
  for (const Input& input : inputs) {
    if (const auto date = date_in_name(input.path)) date_ = std::min(*date, date_.value_or(*date));
  }
  ShardInputs plan = plan_shard(std::move(inputs), options_, access_);
  feeder_.keep_only(plan.keys);
  Checkpoint start = starting_point(plan.splits);
  const std::span<InputSplit> splits = std::span(plan.splits).subspan(start.split);
  const std::uint64_t behind = has_resumed_ ? std::max(start.place.offset, splits[0].begin) - splits[0].begin : 0;
  const auto measure = [&] { progress_.bytes_total = std::max(bytes_in(splits).value_or(0), behind) - behind; };
  measure();
  for (InputSplit& split : splits) {
    std::unique_ptr<InputText> text = InputText::open(split.input, access_);
    if (split.input.kind == Input::Kind::kUrl) measure();
    digest_.add(split);
    start.digest = digest_.hex();
    feeder_.replace_stored(options_.prune && !is_older_than_store(split.input));
    read_split(split, std::move(text), start);
    start = {.split = start.split + 1};
  }
}

// Pruning has to see every key, so it reads from the start. What the store has already is not tokenised again.
Checkpoint Reader::starting_point(std::span<InputSplit> splits) {
  if (options_.prune || !destination_.is_open()) return {};
  const std::optional<Checkpoint> position = Checkpoint::find(destination_.engine().bookmarks());
  if (!position || position->split >= splits.size()) return {};
  InputDigest digest = digest_;
  for (InputSplit& split : splits.first(position->split + 1)) {
    if (split.input.kind == Input::Kind::kUrl) InputText::open(split.input, access_);
    digest.add(split);
  }
  if (digest.hex() != position->digest) return {};
  for (const InputSplit& split : splits.first(position->split)) digest_.add(split);
  options_.on_warning("resuming where the last run ended");
  has_resumed_ = true;
  return *position;
}

// A dump's own newest revision says nothing: a newer dump has an older one if that revision has been deleted.
bool Reader::is_older_than_store(const Input& input) const {
  const std::optional<std::int64_t> written = date_ ? date_ : input.modified;
  return written && destination_.is_open() && destination_.engine().snapshot().info().source_time > written;
}

void Reader::read_split(const InputSplit& split, std::unique_ptr<InputText> text, const Checkpoint& start) {
  InputText* const origin = text.get();
  auto bytes = std::make_unique<Lookahead>(std::move(text));
  if (is_tar(*bytes)) return read_archive(std::move(bytes), start);
  if (start.member > 0) return;
  if (auto document = open(std::move(bytes), origin, split.input.path, split.input.in_folder)) {
    read_document(*document, split, start);
  }
}

void Reader::read_archive(std::unique_ptr<Lookahead> bytes, const Checkpoint& start) {
  TarReader archive(std::move(bytes));
  for (std::uint64_t index = 0; auto member = archive.next(); ++index) {
    if (index < start.member || is_companion(member->path)) continue;
    // Whether it describes a dump or is one of many pages, only the rest of the archive would tell.
    if (is_front_page(member->path)) {
      options_.on_warning(fmt::format("skipping {}; unpack the archive to read it as a page", member->bytes->name()));
      continue;
    }
    if (auto document = open(decompressed(std::move(member->bytes), access_.workers), nullptr, member->path, true)) {
      read_document(*document, {}, index == start.member ? start : Checkpoint{start.digest, start.split, index});
    }
  }
}

void Reader::read_document(Document& document, const InputSplit& split, const Checkpoint& start) {
  if (split.begin == split.end) return;
  std::optional<Place> from = start.place;
  if (from == Place() && split.begin > 0) from = document.boundary_after(split.begin);
  if (!from) return;
  const std::optional<Place> to = split.end ? document.boundary_after(*split.end) : std::nullopt;
  if (from != Place() || to) document.confine(*from, to);
  // A shard cannot know how many lines came before it.
  const std::string part = split.begin > 0 ? fmt::format(" (shard {})", options_.shard) : "";
  feeder_.feed(document, document.text().name() + part, start, !to);
}

std::optional<Document> Reader::open(std::unique_ptr<Lookahead> bytes, InputText* origin, const std::string& path,
                                     bool among_others) {
  const std::string name = bytes->name();
  try {
    Document document(std::move(bytes), origin, path, options_);
    if (document.format()) {
      compare_language(*document.format(), name);
      return document;
    }
    if (kind_of_file(path) == FileKind::kTable) barren_file_ = name;
  } catch (const StubDump& error) {
    if (!among_others || options_.strict) throw;
    options_.on_warning(fmt::format("skipping {}", error.what()));
    has_skipped_stub_ = true;
    return std::nullopt;
  } catch (const UnknownFormat& error) {
    if (!among_others || options_.strict || is_named_as_corpus(path)) throw;
    options_.on_warning(fmt::format("skipping {}", error.what()));
  }
  if (!among_others || is_named_as_corpus(path)) barren_file_ = name;
  return std::nullopt;
}

void Reader::compare_language(const Format& format, const std::string& name) {
  const std::string stated = format.origin().language;
  destination_.settle_language(stated);
  if (stated.empty() || std::exchange(has_compared_language_, true)) return;
  const std::string language = destination_.engine().snapshot().info().language;
  if (language != primary_language(stated)) {
    options_.on_warning(
        fmt::format("{} is in the language \"{}\", but the store reads it as \"{}\"", name, stated, language));
  }
}

}  // namespace freshet::input
