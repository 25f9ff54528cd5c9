#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/indexing/entry.hpp"
#include "engine/lsm/changes.hpp"
#include "engine/store/committer.hpp"
#include "operators/primitives/string_index.hpp"
#include "operators/text_index.hpp"

namespace freshet {

using ArticleLinks = std::vector<std::pair<ArticleId, ArticleId>>;

/// A change to the store that is not a record.
struct Amendment {
  /// Lemmas that no later text counts.
  std::vector<std::string> removed_words;
  /// Edges between the articles of the epoch before. May be empty.
  std::function<ArticleLinks(const Catalogue&)> imported_links;
  std::optional<std::vector<AttachedLexicon>> lexicons;
};

/// How a batch ends its epoch.
enum class Closing {
  kNone,
  kPublish,
  kFinish,  ///< With a settle if a tenth of the store has changed, and otherwise with no backlog.
  kSettle,
};

/// An entry's words and titles, by their numbers in its batch.
struct TokenizedEntry {
  static constexpr std::uint32_t kNoTitle = ~0U;

  Digest content;
  std::size_t first_token = 0;
  std::size_t token_count = 0;
  std::uint32_t title = kNoTitle;
  std::uint32_t redirect = kNoTitle;
  std::vector<std::uint32_t> links;
  std::vector<std::uint32_t> aliases;
};

/// What lets a batch be tokenised without asking the store for a single id.
struct TokenizedEntries {
  std::vector<std::optional<TokenizedEntry>> entries;  ///< None for one that seemed not to need it.
  std::vector<FormToken> tokens;
  StringIndex forms;
  std::vector<std::uint64_t> form_hashes;
  std::unordered_map<std::uint32_t, std::string> composed_forms;  ///< The NFC of those that are not in it.
  StringIndex titles;
};

/// An entry that has won its key.
struct Change {
  ArticleId article;
  std::string key;
  std::optional<Record> record;  ///< None if it is erased.
  std::vector<TitleId> links;
  std::vector<TitleId> aliases;
  bool revision_only = false;  ///< Nothing else of the record holds.
  bool reindexed = false;
};

/// What travels through the front of the flow graph. Each stage fills the next fields, and frees what it has used up.
struct Batch {
  Ticket ticket{};
  InputBatch parcel;
  /// Takes the place of InputBatch::parse for entries that the engine makes itself.
  std::function<std::vector<Entry>()> make_entries;
  Amendment amendment;
  Closing closing = Closing::kNone;
  /// If it ends an epoch, that epoch is published only together with the next.
  bool provisional = false;

  std::vector<Entry> entries;
  TokenizedEntries tokenized;

  std::vector<Change> changes;
  std::vector<TextToIndex> texts;
  std::vector<IndexedForm> forms;
  LayerChanges<CatalogueTable> new_names;  ///< The dictionaries' new entries.

  TextIndex index;
};

using SharedBatch = std::shared_ptr<Batch>;

/// An epoch with this much input is part of a load, not an edit that someone waits for.
inline constexpr std::uint64_t kBulkBytes = 1 << 20;

/// The batches of one epoch, in order. The last says how it ends.
struct Draft {
  std::vector<SharedBatch> batches;
  std::uint64_t bytes = 0;
};

}  // namespace freshet
