#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/search/parse.hpp"

namespace freshet {

/// A live article that a search has found.
struct FoundArticle {
  ArticleId article;
  TextPlace text;
  float score;
};

/// The best articles by BM25 among those that have all the tags and phrases, best first. On a tie the older text wins.
std::vector<FoundArticle> retrieve(const State& state, const ParsedQuery& query, std::span<const TagId> tags,
                                   std::size_t count);

/// Whether any article has the tags and the phrase.
bool phrase_occurs(const State& state, const ParsedQuery& query, const QuotedPhrase& phrase,
                   std::span<const TagId> tags);

}  // namespace freshet
