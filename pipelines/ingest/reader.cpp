#include "pipelines/ingest/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "freshet/lists.hpp"
#include "operators/language/languages.hpp"
#include "pipelines/formats/file_names.hpp"
#include "pipelines/formats/json_format.hpp"
#include "pipelines/formats/timestamp.hpp"
#include "pipelines/ingest/feed_channel.hpp"
#include "pipelines/ingest/missing_files.hpp"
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
  if (!input.place.id_prefix.empty()) digester_.add("prefix " + input.place.id_prefix);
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

std::vector<Input> Reader::prepare(std::span<const IngestInput> arguments) {
  Listing listing = list_inputs(arguments, destination_.folder(), connection_);
  if (options_.prune) doubt_ = why_incomplete(listing, connection_);
  const std::optional<Snapshot> store = destination_.content();
  had_records_ = store.has_value();
  sites_ = std::make_shared<const Sites>(destination_.language(), options_.templates_file);
  folders_.emplace(store, options_).place(listing.inputs);
  if (store) sources_ = Sources(State::of(*store).bookmarks);
  if (listing.inputs.empty()) sources_.add(options_.id_prefix);
  for (const Input& input : listing.inputs) sources_.add(input.place.id_prefix);
  if (options_.force_prune) sources_.forget_wikis();
  feeder_.remember([this] {
    Bookmarks changes = sources_.take_changes();
    changes.merge(folders_->take_changes());
    return changes;
  });
  return std::move(listing.inputs);
}

void Reader::read(std::vector<Input> inputs) {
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
    const bool is_feed = split.input.kind == Input::Kind::kFeed;
    std::unique_ptr<InputText> text = is_feed ? nullptr : InputText::open(split.input, access_);
    if (split.input.kind == Input::Kind::kUrl) measure();
    digest_.add(split);
    start.digest = digest_.hex();
    feeder_.replace_stored(options_.prune && !is_older_than_store(split.input));
    checksums_.reset();
    has_fed_input_ = false;
    if (is_feed) {
      read_feed(split.input);
    } else {
      read_split(split, std::move(text), start);
    }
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
  options_.on_warning("resuming the last run");
  has_resumed_ = true;
  return *position;
}

// A dump's own newest revision says nothing: a newer dump has an older one if that revision has been deleted.
bool Reader::is_older_than_store(const Input& input) const {
  const std::optional<std::int64_t> written = date_ ? date_ : input.modified;
  return written && input.place.id_prefix.empty() && destination_.is_open() &&
         destination_.engine().snapshot().info().source_time > written;
}

void Reader::read_split(const InputSplit& split, std::unique_ptr<InputText> text, const Checkpoint& start) try {
  InputText* const origin = text.get();
  auto bytes = std::make_unique<Lookahead>(std::move(text));
  const bool is_archive = is_tar(*bytes);
  // bzip2 is checked block by block. The members of a plain archive may be compressed one by one.
  if (origin->compression() != Compression::kBzip2 && (is_archive || origin->compression() != Compression::kNone)) {
    guard_against_damage(split.input);
  }
  if (is_archive) return read_archive(split.input, std::move(bytes), start);
  if (start.member > 0) return;
  if (auto document = open(std::move(bytes), origin, split.input.place, split.input.in_folder)) {
    read_document(*document, split, start);
  }
} catch (const FailedChecksum& error) {
  throw InputError(has_fed_input_ ? with_warning_of_altered_text(error.what()) : error.what());
}

// A first load seldom replaces a record, so it is spared the second reading until it does.
void Reader::guard_against_damage(const Input& input) {
  if (input.kind != Input::Kind::kFile) return;
  checksums_ = std::make_shared<Checksums>(input.location, options_.stop);
  if (!had_records_ || !checksums_->fault()) return;
  if (options_.stop.stop_requested()) throw Stopped();
  throw InputError(*checksums_->fault() + "; nothing of it was stored");
}

void Reader::read_feed(const Input& input) {
  using Content = FeedChannel::Content;
  FeedChannel& feed = *input.feed;
  const InputName name{feed.name(), /*is_feed=*/true};
  const Content content = feed.await(access_);
  if (content == Content::kNothing) return note_barren(feed.name().empty() ? "an input" : feed.name());
  if (content == Content::kArticles) {
    destination_.settle_language({});
    const auto next = [&] { return feed.await(access_) == content ? feed.take_articles() : std::vector<Article>(); };
    return feeder_.feed(next, source_of(name, input, feed.is_table(), {}));
  }
  auto text = std::make_unique<Lookahead>(feed.lines(access_));
  const std::shared_ptr<const Format> format =
      json_format(*text, options_, feed.is_table() ? JsonRows::kTable : JsonRows::kEdits);
  note_origin(format->origin(), input.place.id_prefix, text->name());
  Document document(std::move(text), format);
  feeder_.feed(document, source_of(name, input, format->is_table(), format->origin()), {}, /*reaches_end=*/true);
}

void Reader::read_archive(const Input& archive, std::unique_ptr<Lookahead> bytes, const Checkpoint& start) {
  TarReader members(std::move(bytes));
  for (std::uint64_t index = 0; auto member = members.next(); ++index) {
    if (index < start.member || is_companion(member->path)) continue;
    // Whether it describes a dump or is one of many pages, only the rest of the archive would tell.
    if (is_front_page(member->path)) {
      options_.on_warning(fmt::format("skipping {}; unpack the archive to read it as a page", member->bytes->name()));
      continue;
    }
    const FilePlace place = folders_->place_member(archive, member->path);
    if (auto document = open(decompressed(std::move(member->bytes), access_.workers), nullptr, place, true)) {
      read_document(*document, {archive}, index == start.member ? start : Checkpoint{start.digest, start.split, index});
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
  has_fed_input_ = true;
  const Format& format = *document.format();
  feeder_.feed(document, source_of({document.text().name() + part}, split.input, format.is_table(), format.origin()),
               start, !to);
}

std::optional<Document> Reader::open(std::unique_ptr<Lookahead> bytes, InputText* origin, const FilePlace& place,
                                     bool among_others) {
  const std::string& path = place.path;
  const std::string name = bytes->name();
  try {
    Document document(std::move(bytes), origin, place, options_, sites_);
    if (document.format()) {
      note_origin(document.format()->origin(), place.id_prefix, name);
      return document;
    }
    if (kind_of_file(path) == FileKind::kTable) note_barren(name);
  } catch (const StubDump& error) {
    if (!among_others || options_.strict) throw;
    options_.on_warning(fmt::format("skipping {}", error.what()));
    has_skipped_stub_ = true;
    return std::nullopt;
  } catch (const UnknownFormat& error) {
    if (!among_others || options_.strict || must_be_corpus(path, place.among_pages)) throw;
    options_.on_warning(fmt::format("skipping {}", error.what()));
  }
  if (!among_others || must_be_corpus(path, place.among_pages)) note_barren(name);
  return std::nullopt;
}

Feeder::Source Reader::source_of(InputName name, const Input& input, bool is_table, const Origin& origin) {
  const std::string& id_prefix = input.place.id_prefix;
  const bool is_of_wiki = origin.has_page_ids && !(origin.wiki.empty() && origin.page_url.empty());
  if (is_table && !is_of_wiki) sources_.add_table(id_prefix);
  return {std::move(name), id_prefix, is_table, is_of_wiki, sources_.wiki_of(id_prefix), sources_.has_table(id_prefix),
          checksums_};
}

void Reader::note_barren(const std::string& name) {
  if (doubt_.empty()) doubt_ = name + " is empty";
}

void Reader::note_origin(const Origin& origin, const std::string& id_prefix, const std::string& name) {
  sources_.add_origin(id_prefix, origin, name);
  const std::string& stated = origin.language;
  destination_.settle_language(stated);
  if (stated.empty() || std::exchange(has_compared_language_, true)) return;
  const std::string language = destination_.engine().snapshot().info().language;
  if (language != primary_language(stated)) {
    options_.on_warning(
        fmt::format("{} is in the language \"{}\", but the store reads it as \"{}\"", name, stated, language));
  }
}

}  // namespace freshet::input
