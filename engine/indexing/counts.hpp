#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "engine/indexing/batch.hpp"

namespace freshet {

/// What one epoch adds to the counts of forms and words, and takes from them.
class CountChanges {
 public:
  void add(const Batch& batch);
  /// For a text that is replaced by the one with `new_forms`, or by none. A word whose surroundings are the same in
  /// both has no turnover.
  void retract(const Texts& texts, TextId text, std::span<const FormId> new_forms);

  /// Returns the words whose entries change.
  std::vector<WordId> write(const Catalogue& before, LayerChanges<CatalogueTable>& changes, Totals& totals);

 private:
  struct FormChange {
    std::int64_t count = 0;
    std::uint32_t undisturbed = 0;
    WordId word = kNo<WordId>;
  };

  struct WordChange {
    std::int64_t count = 0;
    std::int64_t articles = 0;
    std::int64_t turnover = 0;
  };

  void write_forms(const Catalogue& before, TableChanges& table);

  boost::unordered_flat_map<std::uint32_t, FormChange> forms_;
  boost::unordered_flat_map<std::uint32_t, WordChange> words_;
};

}  // namespace freshet
