#include "engine/search/retrieve.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "engine/search/matcher.hpp"
#include "operators/title_terms.hpp"

namespace freshet {
namespace {

// The skip lists of one segment. Each is made when a search first needs it, and lasts as long as the segment.
class SkipLists {
 public:
  std::span<const PostingReader> of(SegmentTable table, Key key, const PostingReader& list) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = lists_.try_emplace({table, key});
    if (is_new) entry->second = make_skip_list(list);
    return entry->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<SegmentTable, Key>, SkipList> lists_;
};

PostingCursor open_list(const Segment& segment, SegmentTable table, Key key, const PostingReader& list) {
  // A shorter list is read through in about the time that it takes to find its skips.
  if (list.size() < 4 * kSkipStep) return {list, {}};
  const auto& skips = segment.memo.get<std::unique_ptr<SkipLists>>(std::make_unique<SkipLists>);
  return {list, skips->of(table, key, list)};
}

std::optional<PostingCursor> open_label(const Segment& segment, Label label) {
  const auto list = segment.labels(label);
  return list ? std::optional(open_list(segment, SegmentTable::kLabels, label, *list)) : std::nullopt;
}

TermCursor open_term(const Segment& segment, const QueryTerm& term) {
  TermCursor cursor{.weight = term.weight, .titles = open_label(segment, title_label(title_term_key(term.key)))};
  for (const auto [word, share] : term.words) {
    if (const auto list = segment.postings(word)) {
      cursor.words.push_back({open_list(segment, SegmentTable::kWords, raw(word), *list), share});
    }
  }
  return cursor;
}

// What a row of one segment must have to be found.
RowQuery filter_of(const State& state, std::size_t place, std::span<const TagId> tags,
                   std::span<const QuotedPhrase> phrases, Matcher& matcher) {
  const LiveSegment& live = state.texts.segments()[place];
  RowQuery rows;
  for (const TagId tag : tags) {
    TermCursor& tagged = rows.required.emplace_back();
    if (const auto list = open_label(*live.segment, tag_label(tag))) tagged.words.push_back({*list, 1});
  }
  for (const QuotedPhrase& phrase : phrases) {
    for (const QuotedPhrase::Word& word : phrase.words) rows.required.push_back(open_term(*live.segment, word.term));
  }
  rows.accepts = [&live, &matcher, phrases, place](std::uint32_t row) {
    return !live.is_dead(row) && matcher.has_all(phrases, {place, row});
  };
  return rows;
}

}  // namespace

std::vector<FoundArticle> retrieve(const State& state, const ParsedQuery& query, std::span<const TagId> tags,
                                   std::size_t count) {
  Matcher matcher(state, query);
  Top top(count);
  std::vector<std::uint32_t> first_ids{0};  // Rows are numbered on from one segment to the next.
  for (std::size_t place = 0; place < state.texts.segments().size(); ++place) {
    const Segment& segment = *state.texts.segments()[place].segment;
    RowQuery rows = filter_of(state, place, tags, query.phrases, matcher);
    for (const QueryTerm& term : query.terms) rows.terms.push_back(open_term(segment, term));
    score_rows(std::move(rows), query.bm25, segment.rows(), first_ids.back(), top);
    first_ids.push_back(first_ids.back() + segment.size());
  }
  std::vector<FoundArticle> found;
  for (const Match match : std::move(top).take()) {
    const auto first = std::ranges::upper_bound(first_ids, match.id) - 1;
    const TextPlace text{static_cast<std::size_t>(first - first_ids.begin()), match.id - *first};
    found.push_back({article_at(state, text), text, match.score});
  }
  return found;
}

bool phrase_occurs(const State& state, const ParsedQuery& query, const QuotedPhrase& phrase,
                   std::span<const TagId> tags) {
  Matcher matcher(state, query);
  for (std::size_t place = 0; place < state.texts.segments().size(); ++place) {
    RowQuery rows = filter_of(state, place, tags, {&phrase, 1}, matcher);
    if (has_row(rows.required, rows.accepts)) return true;
  }
  return false;
}

}  // namespace freshet
