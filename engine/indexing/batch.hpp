// What travels through the front of the flow graph. Each stage takes one of these types and returns the next.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/indexing/entry.hpp"
#include "engine/store/delta.hpp"
#include "freshet/statistics.hpp"

namespace freshet {

/// Counts the batches that have been sent through the flow graph, in order.
enum class SequenceNumber : std::uint64_t {};

constexpr SequenceNumber after(SequenceNumber number) { return SequenceNumber{raw(number) + 1}; }

/// The most text in a batch of many records.
inline constexpr std::size_t kBatchBytes = 4 << 20;
/// An epoch with this much input is part of a load, not an edit that someone waits for.
inline constexpr std::uint64_t kBulkBytes = 1 << 20;

using ArticleLinks = std::vector<std::pair<ArticleId, ArticleId>>;

/// A change to the store that is not a record.
struct MetadataChange {
  /// An empty value erases the bookmark.
  Bookmarks bookmarks;
  /// Lemmas that no later text counts.
  std::vector<std::string> removed_words;
  /// Edges between the articles of the epoch before. May be empty.
  std::function<ArticleLinks(const Catalogue&)> imported_links;
  std::optional<std::vector<AttachedLexicon>> lexicons;
};

/// How an epoch ends.
struct EpochBoundary {
  EpochEnd end = EpochEnd::kPublish;
  /// Makes a settle give up.
  std::stop_token stop;
};

/// What is about to become of a record.
struct Offer {
  std::size_t index = 0;  ///< In its batch.
  std::string_view key;
  bool displaces = false;          ///< The key has another article or redirect, which would be lost.
  bool is_tie = false;             ///< That has the same revision.
  bool is_first_revision = false;  ///< That has no revision, and the record has one.
  bool is_outdated = false;        ///< It loses to a higher revision.
};

/// What a batch carries beside its records, unchanged until it is admitted. InputBatch explains the last five.
struct BatchHeader {
  SequenceNumber sequence{};
  std::size_t bytes = 0;
  MetadataChange metadata;
  /// Set if it is the last of an epoch.
  std::optional<EpochBoundary> boundary;
  /// If it ends an epoch, that epoch is published only together with the next.
  bool provisional = false;
  /// The keys that were sent before it are forgotten.
  bool begins_prune = false;

  bool replaces_stored = false;
  std::function<bool()> skip;
  std::function<bool(const RecordCounts&)> proceed;
  bool edits = false;
  std::function<bool(const Offer&)> consent;
};

struct SourceBatch {
  BatchHeader header;
  /// Called once, on any thread. May be empty.
  std::function<std::vector<Entry>()> parse;
};

struct ParsedBatch {
  BatchHeader header;
  std::vector<Entry> entries;
};

}  // namespace freshet
