#include "operators/bm25.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace freshet {
namespace {

// The first row from `row` on that all the terms have.
std::uint32_t first_common_row(std::span<TermCursor> terms, std::uint32_t row) {
  for (std::size_t agreed = 0, i = 0; agreed < terms.size() && row != PostingCursor::kEnd; i = (i + 1) % terms.size()) {
    agreed = terms[i].reaches(row) ? agreed + 1 : 1;
    row = terms[i].row();
  }
  return row;
}

// Rows are scored in windows of so many: few enough to stay in the first-level cache, and for the bar to rise between
// windows. Adding a whole list at a time spares the unpredictable branches of merging lists row by row.
constexpr std::uint32_t kWindow = 2048;
// About how many postings can be read in the time that it takes to skip to one.
constexpr std::uint64_t kPostingsPerSkip = 16;

// A row's terms are always summed heaviest first, so its score does not depend on what was skipped.
class MaxScore {
 public:
  MaxScore(RowQuery query, const Bm25& bm25, std::span<const std::uint32_t> lengths)
      : query_(std::move(query)), bm25_(bm25), lengths_(lengths) {
    std::erase_if(query_.terms, [](const TermCursor& term) { return term.row() == PostingCursor::kEnd; });
    // Above the rounding of a sum of weights.
    constexpr float kSlack = 1.0001F;
    essential_ = query_.terms.size();
    bounds_.resize(essential_ + 1);
    for (std::size_t i = essential_; i > 0; --i) bounds_[i - 1] = bounds_[i] + kSlack * query_.terms[i - 1].weight;
  }

  void run(std::uint32_t first_id, Top& top) {
    for (; next_window(top.bar()); start_ += kWindow) {
      for (TermCursor& term : std::span(query_.terms).first(essential_)) add_essential(term);
      take_candidates(top.bar() - bounds_[essential_]);
      for (TermCursor& required : query_.required) keep_if([&](Match each) { return required.reaches(each.id); });
      for (std::size_t i = essential_; i < query_.terms.size() && !candidates_.empty(); ++i) {
        add_to_candidates(query_.terms[i]);
        keep_if([least = top.bar() - bounds_[i + 1]](Match each) { return each.score >= least; });
      }
      for (const auto [row, score] : candidates_) {
        if (score >= top.bar() && query_.allows(row)) top.offer({first_id + row, score});
      }
    }
  }

 private:
  float norm(std::uint32_t row) const { return bm25_.length_norm(lengths_[row]); }
  float score(float weight, std::uint32_t row, float frequency) const {
    return weight * Bm25::saturation(frequency, norm(row));
  }

  // It starts at a row that the filter has, or at a later one that an essential term has.
  bool next_window(float bar) {
    while (essential_ > 0 && bounds_[essential_ - 1] <= bar) --essential_;
    const std::uint32_t from = first_common_row(query_.required, start_);
    if (from == PostingCursor::kEnd) return false;
    start_ = PostingCursor::kEnd;
    for (TermCursor& term : std::span(query_.terms).first(essential_)) {
      term.advance(from);
      start_ = std::min(start_, term.row());
    }
    return start_ != PostingCursor::kEnd;
  }

  // Calls read(list, what a row and its count add to the term's frequency) for each of the term's lists.
  template <class Read>
  void for_each_list(TermCursor& term, Read read) const {
    for (TermCursor::Word& word : term.words) {
      read(word.postings,
           [share = word.share](std::uint32_t, std::uint32_t count) { return share * static_cast<float>(count); });
    }
    for (PostingCursor& titles : term.titles) {
      read(titles, [&](std::uint32_t row, std::uint32_t) { return Bm25::kTitleOccurrences * norm(row); });
    }
  }

  void add_essential(TermCursor& term) {
    std::size_t size = 0;
    for_each_list(term, [&](PostingCursor& list, auto frequency_of) {
      list.read_until(start_ + kWindow, [&, start = start_](std::uint32_t row, std::uint32_t count) {
        __builtin_prefetch(&lengths_[row]);
        float& frequency = frequencies_[row - start];
        places_[size] = static_cast<std::uint16_t>(row - start);
        size += frequency == 0 ? 1 : 0;
        frequency += frequency_of(row, count);
      });
    });
    for (const std::uint32_t place : std::span(places_).first(size)) {
      scores_[place] += score(term.weight, start_ + place, std::exchange(frequencies_[place], 0));
      is_scored_[place / 64] |= std::uint64_t{1} << place % 64;
    }
  }

  // Leaves the window without scores.
  void take_candidates(float least) {
    std::size_t size = 0;
    for (std::uint32_t word = 0; word < is_scored_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(is_scored_[word], 0); bits != 0; bits &= bits - 1) {
        const std::uint32_t place = word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits));
        room_[size] = {start_ + place, std::exchange(scores_[place], 0)};
        size += room_[size].score >= least ? 1 : 0;
      }
    }
    candidates_ = std::span(room_).first(size);
  }

  // As std::remove_if, but with no branch to predict.
  template <class Keep>
  void keep_if(Keep keep) {
    std::size_t size = 0;
    for (const Match each : candidates_) {
      candidates_[size] = each;
      size += keep(each) ? 1 : 0;
    }
    candidates_ = candidates_.first(size);
  }

  // A list is skipped through if it has many postings for each candidate, and else read.
  void add_to_candidates(TermCursor& term) {
    const std::uint32_t first = candidates_.front().id;
    const std::uint32_t end = candidates_.back().id + 1;
    for_each_list(term, [&](PostingCursor& list, auto frequency_of) {
      const auto add = [&, start = start_](std::uint32_t row, std::uint32_t count) {
        frequencies_[row - start] += frequency_of(row, count);
      };
      list.advance(first);
      if (std::uint64_t{list.size()} * (end - first) < kPostingsPerSkip * candidates_.size() * lengths_.size()) {
        return list.read_until(end, add);
      }
      for (const Match each : candidates_) {
        list.advance(each.id);
        if (list.row() == each.id) add(each.id, list.count());
      }
    });
    for (Match& each : candidates_) each.score += score(term.weight, each.id, frequencies_[each.id - start_]);
    std::fill(&frequencies_[first - start_], &frequencies_[end - 1 - start_] + 1, 0.F);
  }

  RowQuery query_;
  const Bm25 bm25_;
  std::span<const std::uint32_t> lengths_;
  std::vector<float> bounds_;  // What the terms from each one on can add at most.
  std::size_t essential_;      // A row needs one of the first so many terms to enter the top.

  std::uint32_t start_ = 0;                        // Of the window. A place counts the rows from it.
  std::array<float, kWindow> frequencies_{};       // Of one term, by place.
  std::array<std::uint16_t, kWindow + 1> places_;  // That have a frequency.
  std::array<float, kWindow> scores_{};            // Of the essential terms, by place.
  std::array<std::uint64_t, kWindow / 64> is_scored_{};
  std::array<Match, kWindow> room_;
  std::span<Match> candidates_;  // The rows that could still enter the top, in order, in that room.
};

}  // namespace

Bm25::Bm25(std::uint64_t articles, std::uint64_t tokens)
    : articles_(static_cast<double>(articles)),
      per_token_(tokens == 0 ? 0 : kB * static_cast<float>(articles_ / static_cast<double>(tokens))) {}

float Bm25::weight(std::uint64_t articles_with_term) const {
  // Lucene's IDF, which stays above zero.
  const auto with_term = static_cast<double>(articles_with_term);
  return (kK1 + 1) * static_cast<float>(std::log1p((articles_ - with_term + 0.5) / (with_term + 0.5)));
}

SkipList::SkipList(PostingReader reader) {
  skips.reserve(reader.size() / kStep + 1);
  for (std::uint32_t left = reader.size(); left >= kStep; left -= kStep) skips.push_back(reader.pass(kStep));
  skips.push_back({.row = PostingCursor::kEnd});
}

PostingCursor::PostingCursor(PostingReader reader, std::shared_ptr<const SkipList> skips)
    : reader_(reader), list_(std::move(skips)) {
  if (list_) skip_ = list_->skips.data();
  next();
}

void PostingCursor::prefetch() const {
  reader_.prefetch_entries();
  __builtin_prefetch(skip_);
}

void PostingCursor::skip_to(std::uint32_t target) {
  if (skip_ != nullptr && skip_->row < target) {
    while (skip_->row < target) ++skip_;
    if (skip_[-1].row >= row_) {
      reader_.jump(skip_[-1]);
      next();
    }
  }
  read_until(target, [](std::uint32_t, std::uint32_t) {});
}

std::uint32_t TermCursor::row() const {
  std::uint32_t first = PostingCursor::kEnd;
  for (const PostingCursor& list : titles) first = std::min(first, list.row());
  for (const Word& word : words) first = std::min(first, word.postings.row());
  return first;
}

void TermCursor::advance(std::uint32_t target) {
  for (Word& word : words) word.postings.advance(target);
  for (PostingCursor& list : titles) list.advance(target);
}

bool RowQuery::allows(std::uint32_t row) {
  return std::ranges::none_of(excluded, [&](TermCursor& term) { return term.reaches(row); }) && accepts(row);
}

void score_rows(RowQuery query, const Bm25& bm25, std::span<const std::uint32_t> lengths, std::uint32_t first_id,
                Top& top) {
  MaxScore(std::move(query), bm25, lengths).run(first_id, top);
}

bool has_row(std::span<TermCursor> required, const std::function<bool(std::uint32_t row)>& accepts) {
  for (std::uint32_t row = 0; (row = first_common_row(required, row)) != PostingCursor::kEnd; ++row) {
    if (accepts(row)) return true;
  }
  return false;
}

}  // namespace freshet
