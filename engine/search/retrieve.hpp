#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/reader/tags.hpp"
#include "engine/search/parse.hpp"

namespace freshet {

/// A live article that a search has found.
struct FoundArticle {
  ArticleId article;
  std::uint32_t text;
  float score;
  std::optional<float> matched;  ///< As in a SearchResult, once that is known.
};

/// The best articles by BM25 among those that have the tags and the quotations, and nothing excluded, best first.
std::vector<FoundArticle> retrieve(const Reader& reader, const ParsedQuery& query, const TagFilter& tags,
                                   std::size_t count);

/// Whether retrieve() would let the text through, whatever its score.
bool passes_filters(const Reader& reader, const ParsedQuery& query, const TagFilter& tags, std::uint32_t text);

using VisitPostings = std::function<void(std::size_t rank, std::uint32_t row, std::span<const TermCursor> terms)>;
/// Visits each of the articles, in no order of rank, with the query's terms advanced to its row.
void visit_postings(const Reader& reader, const ParsedQuery& query, std::span<const FoundArticle> found,
                    const VisitPostings& visit);

/// The share of the query's weight that a row has, which visit_postings() has come to.
float matched_share(const ParsedQuery& query, std::uint32_t row, std::span<const TermCursor> terms);

}  // namespace freshet
