#pragma once

#include <cstddef>
#include <span>

#include "engine/search/retrieve.hpp"

namespace freshet {

/// How many of BM25's best articles get a closer look. The rest keep their order behind them, so pages fit together.
inline constexpr std::size_t kRerankDepth = 50;

/// Raises each score by the nearness of the query's words, the title, the links to the article and its vector. Sets
/// `matched` too.
void rerank(const Reader& reader, const ParsedQuery& query, std::span<FoundArticle> found);

}  // namespace freshet
