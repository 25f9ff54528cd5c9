// An epoch's way through the exact state: AdmittedEpoch → EpochChanges → what each branch makes of them → ExactEpoch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/indexing/batch.hpp"
#include "engine/lsm/changes.hpp"
#include "operators/link_graph.hpp"
#include "operators/primitives/parallel.hpp"
#include "operators/text_index.hpp"

namespace freshet {

using CatalogueChanges = LayerChanges<CatalogueTable>;

/// Which batches an epoch has, and how it ends.
struct EpochExtent {
  SequenceNumber last{};
  std::uint64_t batches = 0;
  std::uint64_t bytes = 0;
  EpochBoundary boundary;
  bool provisional = false;

  void add(const BatchHeader& batch) {
    *this = {batch.sequence, batches + 1, bytes + batch.bytes, batch.boundary.value_or(boundary), batch.provisional};
  }
};

/// An entry that has won its key.
struct Change {
  ArticleId article;
  std::string key;
  std::optional<Record> record;  ///< None if it is erased.
  std::vector<TitleId> links;
  std::vector<TitleId> aliases;
  std::vector<TagId> tags;
  bool revision_only = false;  ///< Nothing else of the record holds.
  bool reindexed = false;
};

/// The texts that one batch adds, in order of id.
struct NewTexts {
  std::vector<TextToIndex> texts;
  std::vector<FormNumber> numbers;  ///< What the texts view.
  std::vector<IndexedForm> forms;
  TextIndex index;  ///< Empty until the epoch is complete.
};

struct AdmittedEpoch {
  EpochExtent extent;
  std::vector<Change> changes;  ///< In order of arrival.
  std::vector<NewTexts> batches;
  std::vector<MetadataChange> metadata;
  CatalogueChanges new_names;  ///< The dictionaries' new entries.
  TextId next_text{};
};

/// What one epoch does to one key, all its changes taken together.
struct Replacement {
  Change change;
  std::optional<Record> before;
  /// At some point it was no article, so the edges that were imported for it go.
  bool lapsed = false;

  TextId text() const { return change.record ? change.record->text : kNo<TextId>; }
  TextId text_before() const { return before ? before->text : kNo<TextId>; }
  bool retracts_text() const { return text_before() != kNo<TextId> && text_before() != text(); }
};

/// An epoch beside the exact state that it changes. The three branches read it at once.
struct EpochChanges {
  /// Drops the texts that came and went within the epoch, and indexes the others.
  EpochChanges(AdmittedEpoch epoch, SharedState state, const Parallel& parallel);

  AdmittedEpoch admitted;  ///< Without its changes.
  SharedState before;
  std::vector<Replacement> replacements;  ///< In order of article.
};

/// What random_index makes.
struct IndexChanges {
  std::vector<LiveSegment> segments;
  CatalogueChanges tables;
  std::uint64_t tokens = 0;  ///< That it has indexed.
};

/// Writes a segment of the epoch's texts, from whose postings a word's random-index row is summed, and marks the texts
/// that they replace as dead. Small segments are merged as they pile up, and one that is a third dead is written
/// again, so that both take amortised constant work for each byte.
IndexChanges index_epoch(const EpochChanges& epoch, Workspace& workspace);

/// What tfidf makes.
struct CountChanges {
  CatalogueChanges tables;
  std::vector<std::uint32_t> lengths;  ///< Of the new texts, from the State::next_text before.
  std::vector<WordId> words;           ///< Whose entries change.
  std::int64_t words_gained = 0;
};

/// Adds the epoch's texts to the counts of forms and words, and to how many articles have each word. Takes out the
/// texts that they replace.
CountChanges count_epoch(const EpochChanges& epoch, Workspace& workspace);

/// What link_graph makes.
struct LinkChanges {
  CatalogueChanges tables;
  Totals totals;                   ///< As before, but for listed redirects and imported edges.
  std::vector<ArticleId> sources;  ///< Articles whose own links have changed.
  std::vector<TitleId> titles;     ///< Titles that name another record.
  bool imported = false;
};

/// Writes the epoch's links in both directions, its titles and redirects, and which record each title names.
LinkChanges link_epoch(const EpochChanges& epoch, Workspace& workspace);

/// The edges that differ between the catalogues before and after those changes.
EdgeChanges compare_links(const Catalogue& before, const Catalogue& after, const LinkChanges& changes,
                          const Parallel& parallel);

/// An exact state on its way to being an epoch. It has neither views nor its number yet.
struct ExactEpoch {
  EpochExtent extent;
  SharedState state;
  Delta delta;
};

/// Joins the branches. Their tables go into one layer, so that an edit has one file to sync for all three.
ExactEpoch apply_epoch(EpochChanges epoch, IndexChanges index, CountChanges counts, LinkChanges links,
                       Workspace& workspace, const Parallel& parallel);

}  // namespace freshet
