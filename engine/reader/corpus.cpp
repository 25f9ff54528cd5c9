#include "engine/reader/corpus.hpp"

#include <algorithm>
#include <cmath>

#include "engine/reader/articles.hpp"
#include "engine/store/state.hpp"
#include "operators/word_parts.hpp"

namespace freshet {
namespace {

std::optional<PostingCursor> open_cursor(const std::optional<PostingReader>& list, const Cache<SkipList>& skips,
                                         const SharedCacheBudget& budget, std::uint64_t key) {
  if (!list) return std::nullopt;
  // A short list is read through in the time that it takes to skip, and the skips of a somewhat longer one are made in
  // the time that it takes to keep them.
  if (list->size() < 4 * SkipList::kStep) return PostingCursor(*list, nullptr);
  if (list->size() < 32 * SkipList::kStep) return PostingCursor(*list, std::make_shared<SkipList>(*list));
  return PostingCursor(*list, skips.get(budget, key, [&] { return SkipList(*list); }));
}

template <class WordOrLabel>
std::vector<std::optional<PostingCursor>> open_cursors(const Texts& texts, std::span<const Leaf> leaves,
                                                       SegmentTable table, WordOrLabel key) {
  for (int step = 0; step < Table::kPrefetchSteps; ++step) {
    for (const LiveSegment& live : texts.segments()) live.segment->table(table).prefetch(static_cast<Key>(key), step);
  }
  std::vector<std::optional<PostingCursor>> cursors;
  cursors.reserve(leaves.size());
  for (const Leaf& leaf : leaves) cursors.push_back(leaf.cursor(key));
  return cursors;
}

}  // namespace

Leaf::Leaf(const LiveSegment& live, std::uint32_t first, const SharedCacheBudget& budget)
    : live_(&live),
      budget_(&budget),
      dead_(live.dead_rows ? live.dead_rows->data() : nullptr),
      first_(first),
      size_(live.segment->size()) {}

const TextRow& Leaf::row(std::uint32_t row) const { return live_->segment->row(row); }
std::span<const TextRow> Leaf::rows() const { return live_->segment->rows(); }

std::shared_ptr<const TextNorms> Leaf::norms() const {
  return live_->segment->caches.norms.get(*budget_, 0, [&] {
    TextNorms norms;
    for (const TextRow& text : rows().first(size_)) {
      norms.keys.push_back(static_cast<std::uint8_t>(sampling_key(text, 0) >> 56));
      norms.articles.push_back(text.article);
      norms.log_lengths.push_back(std::log(static_cast<float>(text.tokens)));
    }
    return norms;
  });
}

std::shared_ptr<const TextLengths> Leaf::lengths() const {
  return live_->segment->caches.lengths.get(*budget_, 0, [&] {
    TextLengths lengths{std::vector<std::uint32_t>(size_)};
    std::ranges::transform(rows().first(size_), lengths.tokens.begin(), &TextRow::tokens);
    return lengths;
  });
}

Excerpt Leaf::excerpt(std::uint32_t row, std::uint32_t first, std::uint32_t last) const {
  return live_->segment->excerpt(row, first, last);
}

std::optional<PostingReader> Leaf::postings(WordId word) const { return live_->segment->postings(word); }
std::optional<PostingReader> Leaf::postings(Label label) const { return live_->segment->labels(label); }

void Leaf::prefetch(std::span<const WordId> words) const {
  for (int step = 0; step < Table::kPrefetchSteps; ++step) {
    for (const WordId word : words) live_->segment->table(SegmentTable::kWords).prefetch(raw(word), step);
  }
}

bool Leaf::has_live(Label label) const {
  for (auto list = postings(label); list && list->next();) {
    if (is_live(list->row())) return true;
  }
  return false;
}

std::optional<PostingCursor> Leaf::cursor(WordId word) const {
  return open_cursor(postings(word), live_->segment->caches.word_skips, *budget_, raw(word));
}

std::optional<PostingCursor> Leaf::cursor(Label label) const {
  return open_cursor(postings(label), live_->segment->caches.label_skips, *budget_, label);
}

Corpus::Corpus(const State& state) : state_(state) {
  leaves_.reserve(state.texts.segments().size());
  for (const LiveSegment& live : state.texts.segments()) leaves_.emplace_back(live, size(), state.caches.budget);
}

std::size_t Corpus::place_of(std::uint32_t text) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(leaves_, text, {}, &Leaf::first) - leaves_.begin()) - 1;
}

std::uint32_t Corpus::text_of(ArticleId article) const {
  const auto [segment, row] = state_.texts.locate(state_.catalogue.record(article).value().text);
  return leaves_[segment].first() + row;
}

ArticleId Corpus::article_of(std::uint32_t text) const {
  const Leaf& leaf = leaf_of(text);
  return leaf.row(text - leaf.first()).article;
}

TieOrder Corpus::order() const {
  return [this, precedes = Articles(state_).order()](std::uint32_t a, std::uint32_t b) {
    return precedes(raw(article_of(a)), raw(article_of(b)));
  };
}

std::vector<std::optional<PostingCursor>> Corpus::cursors(WordId word) const {
  return open_cursors(state_.texts, leaves_, SegmentTable::kWords, word);
}

std::vector<std::optional<PostingCursor>> Corpus::cursors(Label label) const {
  return open_cursors(state_.texts, leaves_, SegmentTable::kLabels, label);
}

const FormTable& Corpus::form_table() const { return state_.texts.form_table(); }

Bytes Corpus::encoded(std::uint32_t text) const {
  const Leaf& leaf = leaf_of(text);
  return leaf.excerpt(text - leaf.first()).forms;
}

std::vector<Term> Corpus::terms(std::uint32_t text) const {
  const Leaf& leaf = leaf_of(text);
  return state_.texts.terms(leaf.row(text - leaf.first()).id);
}

std::string Corpus::written(std::span<const FormId> forms) const { return state_.texts.written(forms); }

bool Corpus::has_tag(TagId tag) const {
  return std::ranges::any_of(leaves_, [&](const Leaf& leaf) { return leaf.has_live(tag_label(tag)); });
}

std::vector<std::uint32_t> Corpus::tag_counts() const {
  std::vector<std::uint32_t> counts(state_.catalogue.tags().size());
  for (const LiveSegment& live : state_.texts.segments()) {
    const Table& labels = live.segment->table(SegmentTable::kLabels);
    for (std::size_t rank = labels.lower_bound(tag_label(TagId{})); rank < labels.size(); ++rank) {
      std::uint32_t& count = counts[labels.key(rank) - tag_label(TagId{})];
      PostingReader list(labels.value(rank));
      count += list.size();
      while (live.dead_rows && list.next()) count -= live.is_dead(list.row()) ? 1 : 0;
    }
  }
  return counts;
}

std::shared_ptr<const PartIndex> Corpus::kept_parts(std::uint64_t key, const std::function<PartIndex()>& make) const {
  return state_.texts.segments().front().segment->caches.parts.get(state_.caches.budget, key, make);
}

}  // namespace freshet
