#pragma once

#include <cstdint>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet {

/// What an epoch asks of the views.
enum class EpochEnd {
  kPublish,  ///< To follow its changes promptly.
  kFinish,   ///< Also to work off their backlog, or to be rebuilt if they are rough or stale.
  kSettle,   ///< To be rebuilt.
};

/// What the views have to follow from one exact state to a later one. Each list of ids is distinct and in order.
struct Delta {
  std::vector<ArticleId> articles;        ///< Whose text has come, changed or gone.
  std::vector<WordId> words;              ///< Whose entry has changed.
  std::vector<ArticleId> relinked;        ///< Whose neighbours have changed.
  std::vector<AttachedLexicon> lexicons;  ///< Attached or detached.
  /// How much of the store that is, in tokens.
  std::uint64_t tokens = 0;
  /// Whether the state differs at all, if only in a bookmark.
  bool changed = false;
  bool bulk = false;

  bool concerns_views() const { return !articles.empty() || !relinked.empty() || !lexicons.empty(); }
  void append(const Delta& later);
};

}  // namespace freshet
