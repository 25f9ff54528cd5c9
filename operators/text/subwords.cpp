#include "operators/text/subwords.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "operators/primitives/hash.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

constexpr unsigned kTrigramBucketBits = 18;
/// A run of five letters is three trigrams in a row.
constexpr std::size_t kMostTrigramsInRun = 3;

/// Appends the bucket of each three letters in a row. The word's two ends count as letters.
void append_trigrams(std::string_view word, std::vector<std::uint32_t>& buckets) {
  constexpr unsigned kLetterBits = 21;
  if (word.empty()) return;
  std::size_t at = 0;
  std::uint64_t letters = std::uint64_t{U' '} << kLetterBits | next_code_point(word, at);
  const auto append = [&](char32_t letter) {
    letters = letters % (std::uint64_t{1} << 2 * kLetterBits) << kLetterBits | letter;
    buckets.push_back(
        static_cast<std::uint32_t>((letters ^ letters >> 32) * kGoldenRatio >> (64 - kTrigramBucketBits)));
  };
  while (at < word.size()) append(next_code_point(word, at));
  append(U' ');
}

float runs_in(std::size_t trigrams) {
  std::size_t runs = 0;
  for (std::size_t length = 1; length <= std::min(trigrams, kMostTrigramsInRun); ++length)
    runs += trigrams - length + 1;
  return static_cast<float>(runs);
}

/// Keeps the places that have one of `others` at that distance after them. Both are sorted.
void keep_followed(std::vector<std::uint32_t>& places, std::span<const std::uint32_t> others, std::size_t distance) {
  auto other = others.begin();
  std::erase_if(places, [&](std::uint32_t place) {
    while (other != others.end() && *other < place + distance) ++other;
    return other == others.end() || *other != place + distance;
  });
}

}  // namespace

SubwordIndex::SubwordIndex(std::span<const std::string_view> words) : starts_((1U << kTrigramBucketBits) + 2) {
  std::vector<std::uint32_t> buckets;
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    append_trigrams(words[word], buckets);
    runs_.push_back(runs_in(buckets.size() - word_at_.size()));
    word_at_.resize(buckets.size(), word);
  }
  // A counting sort by bucket.
  for (const std::uint32_t bucket : buckets) ++starts_[bucket + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  places_.resize(buckets.size());
  for (std::uint32_t place = 0; place < buckets.size(); ++place) places_[starts_[buckets[place] + 1]++] = place;
}

std::span<const std::uint32_t> SubwordIndex::places_of(std::uint32_t bucket) const {
  return std::span(places_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
}

std::vector<Match> SubwordIndex::alike(std::string_view word, std::size_t count) const {
  // A longer word loses for what it has besides, but a short one gains little by being short.
  constexpr float kLeastLengthRatio = 0.7F;
  std::vector<float> shared(runs_.size());
  std::vector<Match> matches;
  float total = 0;
  const auto count_run = [&](std::span<const std::uint32_t> places) {
    const float rarity = std::log1p(static_cast<float>(runs_.size()) / static_cast<float>(places.size() + 1));
    total += rarity;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const std::uint32_t other = word_at_[places[i]];
      if (i > 0 && other == word_at_[places[i - 1]]) continue;
      if (shared[other] == 0) matches.push_back({other, 0});
      shared[other] += rarity;
    }
  };

  std::vector<std::uint32_t> trigrams;
  append_trigrams(word, trigrams);
  for (std::size_t first = 0; first < trigrams.size(); ++first) {
    const std::span<const std::uint32_t> starts = places_of(trigrams[first]);
    std::vector<std::uint32_t> places(starts.begin(), starts.end());
    count_run(places);
    for (std::size_t next = 1; next < std::min(kMostTrigramsInRun, trigrams.size() - first); ++next) {
      keep_followed(places, places_of(trigrams[first + next]), next);
      count_run(places);
    }
  }

  const float runs = runs_in(trigrams.size());
  for (auto& [id, score] : matches)
    score = shared[id] / total / std::sqrt(std::max(runs_[id] / runs, kLeastLengthRatio));
  if (count > 0 && matches.size() > count) {
    const auto last = matches.begin() + static_cast<std::ptrdiff_t>(count - 1);
    std::ranges::nth_element(matches, last, std::greater(), &Match::score);
    std::erase_if(matches, [least = last->score](Match match) { return match.score < least; });
  }
  return matches;
}

}  // namespace freshet
