// A search: its text is parsed, BM25 retrieves articles, the best are reranked, and a page of them gets passages.

#include "engine/search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/search/passages.hpp"
#include "engine/search/rerank.hpp"
#include "engine/search/signs.hpp"

namespace freshet {
namespace {

// The articles that the whole query names go first, the most exactly named at the top.
void lift_named(const Reader& reader, const ParsedQuery& query, const TagFilter& tags,
                std::vector<FoundArticle>& found) {
  const float best = found.empty() ? 1 : found.front().score;
  std::vector<FoundArticle> named;
  for (const TitleMatch match : query.titles) {
    const auto article = reader.articles.resolve(match.title);
    if (!article || std::ranges::count(named, *article, &FoundArticle::article) > 0) continue;
    const std::uint32_t text = reader.corpus.text_of(*article);
    if (!passes_filters(reader, query, tags, text)) continue;
    named.push_back({*article, text, best * (1 + static_cast<float>(raw(match.likeness)) / raw(Likeness::kExact)),
                     /*matched=*/1});
    std::erase_if(found, [&](const FoundArticle& other) { return other.article == *article; });
  }
  found.insert(found.begin(), named.begin(), named.end());
}

// Only the articles behind the reranked ones lack it.
void complete_matched(const Reader& reader, const ParsedQuery& query, std::span<FoundArticle> found) {
  const std::span rest(std::ranges::find_if(found, [](const FoundArticle& each) { return !each.matched; }),
                       found.end());
  visit_postings(reader, query, rest, [&](std::size_t rank, std::uint32_t row, std::span<const TermCursor> terms) {
    rest[rank].matched = matched_share(query, row, terms);
  });
}

void check_limits(std::string_view text, const SearchQuery& query) {
  if (text.size() > SearchQuery::kMaxTextBytes) {
    throw UsageError(
        fmt::format("a query has at most {} bytes, and this one has {}", SearchQuery::kMaxTextBytes, text.size()),
        ErrorCode::kTooLarge);
  }
  if (query.passage_words > SearchQuery::kMaxPassageWords) {
    throw UsageError(fmt::format("a passage has at most {} words", SearchQuery::kMaxPassageWords),
                     ErrorCode::kTooLarge);
  }
  if (query.passages > SearchQuery::kMaxPassages) {
    throw UsageError(fmt::format("a result has at most {} passages", SearchQuery::kMaxPassages), ErrorCode::kTooLarge);
  }
}

}  // namespace

std::vector<FoundArticle> rank_articles(const Reader& reader, const ParsedQuery& query, const TagFilter& tags,
                                        std::size_t count) {
  std::vector<FoundArticle> found = retrieve(reader, query, tags, std::max(count, kRerankDepth));
  const auto best = std::span(found).first(std::min(found.size(), kRerankDepth));
  rerank(reader, query, best);
  const TieOrder precedes = reader.articles.order();
  std::ranges::sort(best, [&](const FoundArticle& a, const FoundArticle& b) {
    return a.score != b.score ? a.score > b.score : precedes(raw(a.article), raw(b.article));
  });
  lift_named(reader, query, tags, found);
  return found;
}

SearchAnswer Snapshot::search(std::string_view text, const SearchQuery& query) const {
  check_limits(text, query);
  const Reader reader(*this);
  TypedQuery typed = split_query(text, query.plain);
  take_signs_for_text(reader, typed);
  const ParsedQuery parsed = parse_query(reader, std::move(typed));
  SearchAnswer answer{.unknown = parsed.unknown, .corrections = parsed.corrections, .excluded = parsed.excluded};
  const std::size_t end = query.offset + std::min(query.count, std::numeric_limits<std::size_t>::max() - query.offset);
  std::vector<FoundArticle> page = rank_articles(reader, parsed, TagFilter(reader, query), end);
  page.resize(std::min(end, page.size()));
  page.erase(page.begin(), page.begin() + static_cast<std::ptrdiff_t>(std::min(query.offset, page.size())));
  complete_matched(reader, parsed, page);
  Matcher matcher(reader, parsed);
  for (const FoundArticle& each : page) {
    SearchResult& result = answer.results.emplace_back();
    result.id = reader.articles.given_id(each.article);
    result.title = reader.articles.title(each.article);
    result.score = each.score;
    result.matched = each.matched.value();
    if (query.passage_words > 0) add_passages(reader, parsed, matcher, each.text, query, result);
    result.url = reader.articles.url(each.article);
  }
  return answer;
}

}  // namespace freshet
