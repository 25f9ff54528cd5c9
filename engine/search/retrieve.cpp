#include "engine/search/retrieve.hpp"

#include <algorithm>
#include <utility>

#include "engine/search/matcher.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

std::vector<TermCursor> open_all(std::span<const TermLists> terms, std::size_t leaf) {
  std::vector<TermCursor> cursors(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i].open(leaf, cursors[i]);
  return cursors;
}

// What a row of the leaf at that place must have, and must not, to be found.
RowQuery filter_of(const Reader& reader, const ParsedQuery& query, const TagFilter& tags, Matcher& matcher,
                   std::size_t place) {
  const Leaf& leaf = reader.corpus.leaves()[place];
  RowQuery rows{.required = tags.cursors(leaf), .excluded = open_all(query.excluded_terms, place)};
  for (const TermLists& term : query.quoted_terms) term.open(place, rows.required.emplace_back());
  rows.accepts = [&leaf, &matcher](std::uint32_t row) {
    return leaf.is_live(row) && matcher.fits_phrases(leaf.first() + row);
  };
  return rows;
}

}  // namespace

std::vector<FoundArticle> retrieve(const Reader& reader, const ParsedQuery& query, const TagFilter& tags,
                                   std::size_t count) {
  Matcher matcher(reader, query);
  Top top(count, reader.corpus.order());
  const std::span<const Leaf> leaves = reader.corpus.leaves();
  for (const TermLists& term : query.lists) term.prefetch();
  for (std::size_t place = 0; place < leaves.size(); ++place) {
    reader.check_stop();
    RowQuery rows = filter_of(reader, query, tags, matcher, place);
    rows.terms = open_all(query.lists, place);
    score_rows(std::move(rows), query.bm25, leaves[place].lengths()->tokens, leaves[place].first(), top);
  }
  std::vector<FoundArticle> found;
  for (const auto [text, score] : std::move(top).take()) found.push_back({reader.corpus.article_of(text), text, score});
  return found;
}

bool passes_filters(const Reader& reader, const ParsedQuery& query, const TagFilter& tags, std::uint32_t text) {
  const Leaf& leaf = reader.corpus.leaf_of(text);
  const std::uint32_t row = text - leaf.first();
  Matcher matcher(reader, query);
  return tags.passes(leaf.row(row).article) &&
         filter_of(reader, query, {}, matcher, reader.corpus.place_of(text)).allows(row);
}

void visit_postings(const Reader& reader, const ParsedQuery& query, std::span<const FoundArticle> found,
                    const VisitPostings& visit) {
  std::vector<std::uint64_t> texts;
  for (const FoundArticle& each : found) texts.push_back(each.text);
  std::optional<std::size_t> open_leaf;
  std::vector<TermCursor> terms(query.lists.size());
  for (const std::size_t rank : sorted_order(texts)) {
    reader.check_stop();
    const std::size_t leaf = reader.corpus.place_of(found[rank].text);
    const bool is_new = std::exchange(open_leaf, leaf) != leaf;
    const std::uint32_t row = found[rank].text - reader.corpus.leaves()[leaf].first();
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (is_new) query.lists[i].open(leaf, terms[i]);
      terms[i].advance(row);
    }
    visit(rank, row, terms);
  }
}

float matched_share(const ParsedQuery& query, std::uint32_t row, std::span<const TermCursor> terms) {
  float weight = 0;
  for (const TermCursor& term : terms) weight += term.row() == row ? term.weight : 0;
  return std::min(weight / query.full_weight, 1.F);
}

}  // namespace freshet
