// A search: its text is parsed, BM25 retrieves articles, the best are reranked, and a page of them gets snippets.

#include "engine/search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "engine/search/rerank.hpp"
#include "engine/search/snippet.hpp"
#include "engine/store/page_url.hpp"
#include "freshet/snapshot.hpp"
#include "operators/text/spelling.hpp"

namespace freshet {
namespace {

// None if the store has never had one of them.
std::optional<std::vector<TagId>> find_tags(const State& state, std::span<const std::string> texts) {
  std::vector<TagId> tags;
  for (const std::string& text : texts) {
    const auto tag = state.catalogue.tags().find(text);
    if (!tag) return std::nullopt;
    tags.push_back(*tag);
  }
  return tags;
}

// A phrase that no article has counts as its words, and so do phrases that no article has together.
std::vector<FoundArticle> retrieve_leniently(const State& state, ParsedQuery& query, std::span<const TagId> tags,
                                             std::size_t count) {
  std::vector<FoundArticle> found = retrieve(state, query, tags, count);
  if (found.empty() && query.phrases.size() > 1) {
    const auto is_absent = [&](const QuotedPhrase& phrase) { return !phrase_occurs(state, query, phrase, tags); };
    if (std::erase_if(query.phrases, is_absent) > 0) found = retrieve(state, query, tags, count);
  }
  if (!found.empty() || query.phrases.empty()) return found;
  query.phrases.clear();
  return retrieve(state, query, tags, count);
}

std::string_view title_at(const State& state, ArticleId article) {
  return state.catalogue.title_of(state.catalogue.record(article).value());
}

// The articles that the whole query names go first, the most exactly named at the top.
void lift_named(const State& state, const ParsedQuery& query, std::span<const TagId> tags,
                std::vector<FoundArticle>& found) {
  const float best = found.empty() ? 1 : found.front().score;
  Matcher matcher(state, query);
  std::vector<FoundArticle> named;
  for (const TitleMatch match : query.titles) {
    const auto article = state.links().resolve(match.title);
    if (!article || std::ranges::count(named, *article, &FoundArticle::article) > 0) continue;
    const auto has_tag = [&](TagId tag) { return std::ranges::count(state.catalogue.tags_of(*article), tag) > 0; };
    const TextPlace text = state.texts.locate(state.catalogue.record(*article).value().text);
    if (!std::ranges::all_of(tags, has_tag) || !matcher.has_all(query.phrases, text)) continue;
    named.push_back({*article, text, best * (1 + static_cast<float>(raw(match.likeness)) / raw(Likeness::kExact))});
    std::erase_if(found, [&](const FoundArticle& other) { return other.article == *article; });
  }
  found.insert(found.begin(), named.begin(), named.end());
}

// At least the first `count` results, if there are so many. They do not depend on the count.
std::vector<FoundArticle> rank_articles(const State& state, ParsedQuery& query, std::span<const TagId> tags,
                                        std::size_t count) {
  std::vector<FoundArticle> found = retrieve_leniently(state, query, tags, std::max(count, kRerankDepth));
  const auto best = std::span(found).first(std::min(found.size(), kRerankDepth));
  rerank(state, query, best);
  std::ranges::sort(best, [&](const FoundArticle& a, const FoundArticle& b) {
    const auto name = [&](ArticleId id) { return std::pair(title_at(state, id), state.catalogue.given_id(id)); };
    return a.score != b.score ? a.score > b.score : name(a.article) < name(b.article);
  });
  lift_named(state, query, tags, found);
  return found;
}

void check_limits(std::string_view text, const SearchQuery& query) {
  if (text.size() > SearchQuery::kMaxTextBytes) {
    throw UsageError(
        fmt::format("a query has at most {} bytes, and this one has {}", SearchQuery::kMaxTextBytes, text.size()));
  }
  if (query.passage_words > SearchQuery::kMaxPassageWords) {
    throw UsageError(fmt::format("a passage has at most {} words", SearchQuery::kMaxPassageWords));
  }
}

}  // namespace

SearchAnswer Snapshot::search(std::string_view text, const SearchQuery& query) const {
  check_limits(text, query);
  const State& state = *state_;
  ParsedQuery parsed = parse_query(state, text);
  SearchAnswer answer{.unknown = std::move(parsed.unknown), .corrections = std::move(parsed.corrections)};
  const auto tags = find_tags(state, query.tags);
  if (!tags) return answer;

  const std::size_t end = query.offset + std::min(query.count, std::numeric_limits<std::size_t>::max() - query.offset);
  const std::vector<FoundArticle> found = rank_articles(state, parsed, *tags, end);
  Matcher matcher(state, parsed);
  for (std::size_t rank = query.offset; rank < std::min(end, found.size()); ++rank) {
    const FoundArticle& each = found[rank];
    SearchResult& result = answer.results.emplace_back();
    result.id = state.catalogue.given_id(each.article);
    result.title = title_at(state, each.article);
    result.score = each.score;
    add_snippet(state, parsed, matcher, each.text, query.passage_words, result);
    result.url = page_url(state, result.title);
  }
  return answer;
}

std::vector<std::string> suggest_titles(const State& state, std::string_view written) {
  std::vector<std::string> suggestions;
  const auto offer = [&](std::string_view title) {
    if (title.empty() || suggestions.size() == kSuggestions || std::ranges::count(suggestions, title) > 0) return;
    suggestions.emplace_back(title);
  };
  const auto offer_all = [&](std::span<const TitleMatch> matches) {
    for (const TitleMatch match : matches) offer(state.catalogue.titles().text(match.title));
  };
  ParsedQuery query = parse_query(state, written);
  const std::vector<FoundArticle> found = rank_articles(state, query, {}, kSuggestions);
  offer_all(query.titles);
  if (query.titles.empty() && query.unknown.size() > query.corrections.size()) {
    offer_all(titles_two_slips_from(state, written));
  }
  // A slip may spell a word that the store has, which a search takes as it is.
  if (suggestions.empty() && !found.empty()) offer(title_at(state, found.front().article));
  offer_all(titles_one_slip_from(state, written));
  for (const FoundArticle& each : found) offer(title_at(state, each.article));
  return suggestions;
}

}  // namespace freshet
