#pragma once

#include <string>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet::exports {

/// What the rows of one word or article are called.
struct Labels {
  std::vector<std::string> present;
  /// What an earlier export may have called them besides.
  std::vector<std::string> former;
};

/// The word as answers show it and, `with_forms`, each inflected form in which the articles write it.
Labels word_labels(const State& state, WordId word, bool with_forms);

/// The id, or the title where there is none: what stays the same for as long as the record does.
std::string article_key(const State& state, ArticleId article);

}  // namespace freshet::exports
