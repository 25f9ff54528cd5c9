#include "engine/reader/cooccurrences.hpp"

#include <algorithm>
#include <functional>
#include <mutex>

#include "operators/primitives/sort.hpp"

namespace freshet {
namespace {

constexpr std::uint64_t kMostOccurrences = 1 << 15;
constexpr std::uint64_t kKeys = 256;  // The values of TextNorms::keys.

// The texts with a lower key than this have about kMostOccurrences of the word, or all.
std::uint64_t key_bound(const Reader& reader, WordId word) {
  return std::min(kKeys, kKeys * kMostOccurrences / (reader.vocabulary.count(word) + 1) + 1);
}

// Calls visit(place) for the word's sampled occurrences in a leaf, in order. Neighbouring words of a text have places
// that are kMostCollocates apart, and different texts have places that are far apart.
template <class Visit>
void for_each_place(const Leaf& leaf, WordId word, std::uint64_t bound, Visit visit) {
  const std::optional<PostingReader> postings = leaf.postings(word);
  if (!postings) return;
  const std::shared_ptr<const TextNorms> norms = bound < kKeys ? leaf.norms() : nullptr;
  const std::uint8_t* const keys = norms ? norms->keys.data() : nullptr;
  for (PostingReader list = *postings; list.next();) {  // A copy can stay in registers.
    if ((keys != nullptr && keys[list.row()] >= bound) || !leaf.is_live(list.row())) continue;
    const std::uint64_t text = std::uint64_t{list.row() + 1} << 32;
    for (std::uint32_t left = list.count(); left > 0; --left) {
      visit(text + list.position() * Cooccurrences::kMostCollocates);
    }
  }
}

// The sorted places from the first that is not below the value, which is likely to be near their start.
std::span<const std::uint64_t> gallop(std::span<const std::uint64_t> sorted, std::uint64_t value) {
  std::size_t step = 1;
  for (; step <= sorted.size() && sorted[step - 1] < value; step *= 2) sorted = sorted.subspan(step);
  const auto within = sorted.first(std::min(step - 1, sorted.size()));
  return sorted.subspan(static_cast<std::size_t>(std::ranges::lower_bound(within, value) - within.begin()));
}

// Counts the collocates, whose places in the leaf are `ahead`, around each sampled occurrence of the word.
void count_near(const Leaf& leaf, WordId word, std::uint64_t bound, std::span<const std::uint64_t> ahead,
                std::span<OffsetCounts> counts) {
  constexpr std::uint64_t kStep = Cooccurrences::kMostCollocates;
  constexpr std::uint64_t kSide = OffsetCounts::kReach * kStep;
  for_each_place(leaf, word, bound, [&](std::uint64_t place) {
    ahead = gallop(ahead, place - kSide);
    for (const std::uint64_t other : ahead) {
      if (other >= place + kSide + kStep) break;
      ++counts[other % kStep].seen[(other - (place - kSide)) / kStep];
    }
  });
}

}  // namespace

Cooccurrences::Cooccurrences(const Reader& reader, std::span<const WordId> collocates)
    : reader_(reader), places_(reader.corpus.leaves().size()) {
  for (const WordId word : collocates.first(std::min(collocates.size(), kMostCollocates))) {
    collocates_.push_back({word, key_bound(reader, word)});
  }
  reader.for_each(places_.size(), 1, [&](std::size_t leaf) {
    std::vector<std::uint64_t> places;
    for (std::size_t rank = 0; rank < collocates_.size(); ++rank) {
      for_each_place(reader.corpus.leaves()[leaf], collocates_[rank].word, collocates_[rank].key_bound,
                     [&](std::uint64_t place) { places.push_back(place + rank); });
    }
    sort_keys(places);
    places_[leaf] = std::move(places);
  });
}

std::vector<OffsetCounts> Cooccurrences::near(WordId word) const {
  constexpr std::uint64_t kPostingsPerTask = 1 << 14;
  const std::uint64_t own_bound = key_bound(reader_, word);
  std::vector<OffsetCounts> counts(collocates_.size());
  std::mutex mutex;
  const std::size_t grain = places_.size() * kPostingsPerTask / (reader_.vocabulary.counts(word).articles + 1) + 1;
  reader_.parallel(places_.size(), grain, [&](std::size_t begin, std::size_t end) {
    std::vector<OffsetCounts> own(counts.size());
    for (std::size_t leaf = begin; leaf < end; ++leaf) {
      count_near(reader_.corpus.leaves()[leaf], word, own_bound, places_[leaf], own);
    }
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < own.size(); ++i) {
      std::ranges::transform(own[i].seen, counts[i].seen, counts[i].seen.begin(), std::plus());
    }
  });
  const Vocabulary& vocabulary = reader_.vocabulary;
  const float share = static_cast<float>(vocabulary.count(word)) / static_cast<float>(vocabulary.tokens() + 1);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::uint64_t bound = std::min(own_bound, collocates_[i].key_bound);
    counts[i].expected = share * static_cast<float>(vocabulary.count(collocates_[i].word) * bound) / kKeys;
  }
  return counts;
}

}  // namespace freshet
