#pragma once

#include "engine/search/matcher.hpp"

namespace freshet {

/// Gives a result, which has its title, the snippet and the passages of its text.
void add_passages(const Reader& reader, const ParsedQuery& query, Matcher& matcher, std::uint32_t text,
                  const SearchQuery& options, SearchResult& result);

}  // namespace freshet
