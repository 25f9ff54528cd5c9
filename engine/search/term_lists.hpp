// The posting lists of a query's term.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/search/terms.hpp"

namespace freshet {

/// One posting list in each leaf that has it: a word's, a title term's, or several merged into one.
struct LeafLists {
  std::size_t bytes() const;

  std::vector<std::optional<PostingCursor>> cursors;  ///< By leaf, each at its first row.
  std::vector<Blob> written;                          ///< What they read, unless that is in the store.
};

/// Finding a term's lists in every leaf takes longer than reading most of them, so the epoch keeps them.
class TermLists {
 public:
  TermLists(const Reader& reader, const QueryTerm& term);

  /// Puts the cursor, which must not outlive this, at the start of the leaf at that place.
  void open(std::size_t leaf, TermCursor& cursor) const;
  /// Fetches the start of every list from memory.
  void prefetch() const;

 private:
  struct Word {
    std::shared_ptr<const LeafLists> lists;
    float share;
  };

  float weight_;
  std::vector<Word> words_;
  std::vector<std::shared_ptr<const LeafLists>> titles_;
};

}  // namespace freshet
