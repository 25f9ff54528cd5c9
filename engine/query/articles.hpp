#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/store/state.hpp"
#include "operators/algebra/top.hpp"

namespace freshet {

// From what a user writes to a store's articles, and back.

/// The live record with that id or title, which may be a redirect. A redirect that an article lists has none.
std::optional<ArticleId> find_record(const State& state, const ArticleName& name);
/// The article that the name leads to through redirects.
std::optional<ArticleId> find_article(const State& state, const ArticleName& name);

/// Throws NotFound, with suggestions.
ArticleId require_record(const State& state, const ArticleName& name);
/// The same, unless just one title differs from the name in letter case alone.
ArticleId require_article(const State& state, const ArticleName& name);

/// The raw ids of the articles that have all the tags, in order. None if no tag is given.
std::optional<std::vector<std::uint32_t>> articles_tagged(const State& state, std::span<const std::string> tags);

ScoredArticle describe_article(const State& state, Match match);

}  // namespace freshet
