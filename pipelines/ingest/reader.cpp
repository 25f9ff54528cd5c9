#include "pipelines/ingest/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "operators/language/languages.hpp"
#include "pipelines/formats/detection.hpp"
#include "pipelines/ingest/tar.hpp"

namespace freshet::input {
namespace {

/// Nothing if a size is unknown.
std::optional<std::uint64_t> bytes_in(std::span<const Share> shares) {
  std::uint64_t total = 0;
  for (const Share& share : shares) {
    if (!share.input.size) return std::nullopt;
    total += share.end.value_or(*share.input.size) - share.begin;
  }
  return total;
}

}  // namespace

Reader::Reader(const Job& job, Destination& destination, Feeder& feeder, Progress& progress)
    : job_(job),
      destination_(destination),
      feeder_(feeder),
      progress_(progress),
      access_{destination.workers(), [&feeder] { feeder.on_wait(); },
              [&progress](std::size_t size) { progress.bytes_read += size; }} {}

void Reader::read(std::vector<Input> inputs) {
  Plan plan = plan_shard(std::move(inputs), job_.shard, job_.reading, access_);
  feeder_.keep_only(plan.keys);
  Position start = starting_position(plan.shares);
  const std::span<Share> shares = std::span(plan.shares).subspan(start.share);
  const std::uint64_t behind = has_resumed_ ? std::max(start.place.offset, shares[0].begin) - shares[0].begin : 0;
  const auto measure = [&] { progress_.bytes_to_read = std::max(bytes_in(shares).value_or(0), behind) - behind; };
  measure();
  for (Share& share : shares) {
    std::unique_ptr<InputText> text = InputText::open(share.input, access_);
    if (share.input.kind == Input::Kind::kUrl) measure();
    trail_.add(share);
    start.trail = trail_.digest();
    read_share(share, std::move(text), start);
    start = {.share = start.share + 1};
  }
}

// Pruning has to see every key, so it reads from the start. What the store has already is not tokenised again.
Position Reader::starting_position(std::span<Share> shares) {
  if (job_.prune || !destination_.is_open()) return {};
  const std::optional<Position> position = Position::find(destination_.engine().bookmarks());
  if (!position || position->share >= shares.size()) return {};
  Trail trail = trail_;
  for (Share& share : shares.first(position->share + 1)) {
    if (share.input.kind == Input::Kind::kUrl) InputText::open(share.input, access_);
    trail.add(share);
  }
  if (trail.digest() != position->trail) return {};
  for (const Share& share : shares.first(position->share)) trail_.add(share);
  job_.warn("resuming where the last run ended");
  has_resumed_ = true;
  return *position;
}

void Reader::read_share(const Share& share, std::unique_ptr<InputText> text, const Position& start) {
  InputText* const origin = text.get();
  auto bytes = std::make_unique<Lookahead>(std::move(text));
  if (is_tar(*bytes)) return read_archive(std::move(bytes), start);
  if (start.member > 0) return;
  if (auto document = open(std::move(bytes), origin, share.input.path, share.input.in_folder)) {
    read_document(*document, share, start);
  }
}

void Reader::read_archive(std::unique_ptr<Lookahead> bytes, const Position& start) {
  TarReader archive(std::move(bytes));
  for (std::uint64_t index = 0; auto member = archive.next(); ++index) {
    if (index < start.member || is_companion(member->path)) continue;
    if (auto document = open(decompressed(std::move(member->bytes), access_.workers), nullptr, member->path, true)) {
      read_document(*document, {}, index == start.member ? start : Position{start.trail, start.share, index});
    }
  }
}

void Reader::read_document(Document& document, const Share& share, const Position& start) {
  if (share.begin == share.end) return;
  std::optional<Place> from = start.place;
  if (from == Place() && share.begin > 0) from = document.boundary_after(share.begin);
  if (!from) return;
  const std::optional<Place> to = share.end ? document.boundary_after(*share.end) : std::nullopt;
  if (from != Place() || to) document.confine(*from, to);
  // A shard cannot know how many lines came before it.
  const std::string part = share.begin > 0 ? fmt::format(" (shard {})", job_.shard.index) : "";
  feeder_.feed(document, document.text().name() + part, start, !to);
}

std::optional<Document> Reader::open(std::unique_ptr<Lookahead> bytes, InputText* origin, const std::string& path,
                                     bool among_others) {
  const std::string name = bytes->name();
  try {
    Document document(std::move(bytes), origin, path, job_.reading);
    if (document.format()) {
      compare_language(*document.format(), name);
      return document;
    }
  } catch (const UnknownFormat& error) {
    if (!among_others || job_.strict || is_named_as_corpus(path)) throw;
    job_.warn(fmt::format("skipping {}", error.what()));
  }
  if (!among_others || is_named_as_corpus(path)) barren_file_ = name;
  return std::nullopt;
}

void Reader::compare_language(const Format& format, const std::string& name) {
  const std::string stated = format.language();
  destination_.settle_language(stated);
  if (stated.empty() || std::exchange(has_compared_language_, true)) return;
  const std::string language = destination_.engine().snapshot().info().language;
  if (language != primary_language(stated)) {
    job_.warn(fmt::format("{} is in the language \"{}\", but the store reads it as \"{}\"", name, stated, language));
  }
}

}  // namespace freshet::input
