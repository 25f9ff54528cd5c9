// A Snapshot's questions about articles.

#include <algorithm>
#include <tuple>

#include "engine/query/articles.hpp"
#include "engine/query/tfidf.hpp"
#include "engine/query/words.hpp"
#include "freshet/snapshot.hpp"

namespace freshet {
namespace {

std::vector<float> vector_of(const State& state, ArticleId article, ArticleSpace space) {
  return state.views.articles(space).find(raw(article)).value().floats(state.settings.dimensions);
}

std::vector<ScoredArticle> describe_all(const State& state, std::span<const Match> matches) {
  std::vector<ScoredArticle> results;
  for (const Match match : matches) results.push_back(describe_article(state, match));
  std::ranges::sort(results, [](const ScoredArticle& a, const ScoredArticle& b) {
    return std::tie(b.score, a.title, a.id) < std::tie(a.score, b.title, b.id);
  });
  return results;
}

}  // namespace

Related Snapshot::related(const ArticleName& name, const ArticleQuery& query) const {
  const State& state = *state_;
  const ArticleId article = require_article(state, name);
  const Record record = state.catalogue.record(article).value();
  const Search search{query.count, query.exact, [&](std::uint32_t other) { return other != raw(article); }};
  const std::vector<Match> matches =
      query.space == ArticleSpace::kTfidf
          ? nearest_by_tfidf(state, state.texts.terms(record.text), search)
          : nearest(state.views.articles(query.space), vector_of(state, article, query.space), search);
  return {std::string(state.catalogue.title_of(record)), describe_all(state, matches)};
}

std::vector<ScoredArticle> Snapshot::related_to_text(std::string_view text, const ArticleQuery& query) const {
  const State& state = *state_;
  const Search search{query.count, query.exact};
  if (query.space == ArticleSpace::kTfidf) {
    const std::vector<Term> terms = terms_of(state, text);
    return describe_all(state, nearest_by_tfidf(state, terms.empty() ? require_terms(state, text) : terms, search));
  }
  return describe_all(state, nearest(state.views.articles(query.space), text_vector(text, WordSpace::kDense), search));
}

std::vector<float> Snapshot::article_vector(const ArticleName& article, ArticleSpace space) const {
  if (space == ArticleSpace::kTfidf) throw UsageError("the space tfidf is sparse, and has no vectors to give out");
  return vector_of(*state_, require_article(*state_, article), space);
}

}  // namespace freshet
