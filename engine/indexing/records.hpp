#pragma once

#include <span>
#include <vector>

#include "engine/indexing/batch.hpp"
#include "engine/store/catalogue.hpp"

namespace freshet {

/// What one epoch does to one key, all its changes taken together.
struct Replacement {
  Change change;
  std::optional<Record> before;
  /// At some point it was no article, so the edges that were imported for it go.
  bool lapsed = false;
  /// Texts that came and went within the epoch.
  std::vector<TextId> overtaken;
};

/// In order of article. Takes the batches' changes.
std::vector<Replacement> replacements_of(std::span<const SharedBatch> batches, const Catalogue& before);

/// The places from which a change to the link graph can start.
struct LinkCauses {
  std::vector<ArticleId> sources;  ///< Articles whose own links have changed.
  std::vector<TitleId> titles;     ///< Titles that name another record.
};

/// Writes records with their titles, links and redirects to the catalogue's changes, and keeps the totals.
class RecordChanges {
 public:
  RecordChanges(const Catalogue& before, LayerChanges<CatalogueTable>& changes, Totals& totals)
      : before_(before), changes_(changes), totals_(totals) {}

  /// Once, with all of the epoch's.
  void replace(std::span<const Replacement> replacements);
  /// Leaves out the edges that are there already, or are not between two articles. Returns how many it added.
  std::size_t import(ArticleLinks links);

  LinkCauses take_causes() &&;

 private:
  void write_record(const Replacement& replacement);
  void write_links(const Replacement& replacement);
  void write_claims(const Replacement& replacement);
  void write_name(TitleId title, std::vector<Claim> claims, std::span<const Replacement> replacements);
  void set_imported(ArticleId from, ArticleId to, bool present);
  void write_list(CatalogueTable table, ArticleId article, std::span<const TitleId> titles);
  void write_pairs(CatalogueTable table, ArticleId article, std::span<const TitleId> was, std::span<const TitleId> is);

  const Catalogue& before_;
  LayerChanges<CatalogueTable>& changes_;
  Totals& totals_;
  LinkCauses causes_;
  std::vector<TitleId> contested_;
  ArticleLinks dropped_;
};

}  // namespace freshet
