#include "engine/search/term_lists.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

// Each list is moved on for every row that is looked up, so more than these are better merged.
constexpr std::size_t kMostOwnLists = 16;

// Sums counts by row, in any order, and writes them as one leaf's list after another.
class ListMerger {
 public:
  void add(std::uint32_t row, std::uint32_t count) {
    entries_.push_back(std::uint64_t{row} << 32 | count);
    if (entries_.size() >= 2 * summed_ + kFewEntries) sum_rows();
  }

  void end_leaf() {
    std::optional<PostingCursor>& cursor = lists_.cursors.emplace_back();
    if (entries_.empty()) return;
    sum_rows();
    for (const std::uint64_t entry : entries_) {
      writer_.add(static_cast<std::uint32_t>(entry >> 32), static_cast<std::uint32_t>(entry));
    }
    entries_.clear();
    writer_.take(lists_.written.emplace_back());
    cursor.emplace(PostingReader(lists_.written.back()), nullptr);
  }

  LeafLists take() && { return std::move(lists_); }

 private:
  static constexpr std::size_t kFewEntries = 1 << 16;

  // Leaves one entry for each row, in order.
  void sum_rows() {
    sort_keys(entries_);
    summed_ = 0;
    for (const std::uint64_t entry : entries_) {
      if (summed_ > 0 && entry >> 32 == entries_[summed_ - 1] >> 32) {
        entries_[summed_ - 1] += static_cast<std::uint32_t>(entry);
      } else {
        entries_[summed_++] = entry;
      }
    }
    entries_.resize(summed_);
  }

  std::vector<std::uint64_t> entries_;  // A row in the high half, and a count in the low.
  std::size_t summed_ = 0;              // How many the last sum_rows() left.
  PostingWriter writer_;
  LeafLists lists_;
};

// Most of these words are in an article or two, so each is looked for only until all of its articles are found.
LeafLists merged_lists(const Reader& reader, std::vector<QueryTerm::Word> words) {
  ListMerger merger;
  for (const Leaf& leaf : reader.corpus.leaves()) {
    reader.check_stop();
    std::vector<WordId> ids(words.size());
    std::ranges::transform(words, ids.begin(), &QueryTerm::Word::id);
    leaf.prefetch(ids);
    for (QueryTerm::Word& word : words) {
      for (auto list = leaf.postings(word.id); list && list->next();) {
        if (!leaf.is_live(list->row())) continue;
        merger.add(list->row(), list->count());
        --word.articles;
      }
    }
    std::erase_if(words, [](const QueryTerm::Word& word) { return word.articles == 0; });
    merger.end_leaf();
  }
  return std::move(merger).take();
}

// The texts are in order, and each stands for one occurrence.
LeafLists listed_texts(const Corpus& corpus, std::span<const std::uint32_t> texts) {
  ListMerger merger;
  auto text = texts.begin();
  for (const Leaf& leaf : corpus.leaves()) {
    for (; text != texts.end() && *text < leaf.first() + leaf.size(); ++text) merger.add(*text - leaf.first(), 1);
    merger.end_leaf();
  }
  return std::move(merger).take();
}

std::uint64_t hash_of(const auto& values) { return hash64(std::as_bytes(std::span(values))); }

}  // namespace

std::size_t LeafLists::bytes() const {
  std::size_t sum = std::span(cursors).size_bytes();
  for (const auto& cursor : cursors) sum += cursor ? cursor->bytes() : 0;
  for (const Blob& list : written) sum += sizeof list + list.capacity();
  return sum;
}

TermLists::TermLists(const Reader& reader, const QueryTerm& term) : weight_(term.weight) {
  const Corpus& corpus = reader.corpus;
  for (const std::uint32_t key : term.title_keys) {
    titles_.push_back(
        reader.cached(&EpochCaches::title_lists, key, [&] { return LeafLists{corpus.cursors(title_label(key))}; }));
  }
  std::map<float, std::vector<QueryTerm::Word>> merged;  // By share. A merged list has no positions.
  for (const QueryTerm::Word& word : term.words) {
    if (word.share == kPartShare || words_.size() == kMostOwnLists) {
      merged[word.share].push_back(word);
      continue;
    }
    words_.push_back(
        {reader.cached(&EpochCaches::word_lists, raw(word.id), [&] { return LeafLists{corpus.cursors(word.id)}; }),
         word.share});
  }
  for (const auto& entry : merged) {
    const std::vector<QueryTerm::Word>& words = entry.second;
    words_.push_back(
        {reader.cached(&EpochCaches::merged_lists, hash_of(words), [&] { return merged_lists(reader, words); }),
         entry.first});
  }
  if (const std::vector<std::uint32_t>& texts = term.texts_of_runs; !texts.empty()) {
    words_.push_back(
        {reader.cached(&EpochCaches::run_lists, hash_of(texts), [&] { return listed_texts(corpus, texts); }),
         kSpellingShare});
  }
}

void TermLists::prefetch() const {
  const auto fetch = [](const LeafLists& lists) {
    for (const auto& list : lists.cursors) {
      if (list) list->prefetch();
    }
  };
  for (const Word& word : words_) fetch(*word.lists);
  for (const auto& lists : titles_) fetch(*lists);
}

void TermLists::open(std::size_t leaf, TermCursor& cursor) const {
  cursor.weight = weight_;
  cursor.titles.clear();
  cursor.words.clear();
  cursor.words.reserve(words_.size());
  for (const auto& [lists, share] : words_) {
    if (const auto& list = lists->cursors[leaf]) cursor.words.push_back({*list, share});
  }
  for (const auto& lists : titles_) {
    if (const auto& list = lists->cursors[leaf]) cursor.titles.push_back(*list);
  }
}

}  // namespace freshet
