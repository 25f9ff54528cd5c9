#include "operators/text/subwords.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "operators/primitives/hash.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

constexpr unsigned kSubwordBucketBits = 20;

// Calls visit(bucket) for each run of the word's letters. Its two ends count as letters.
template <class Visit>
void for_each_subword(std::string_view word, std::u32string& letters, Visit visit) {
  constexpr std::size_t kShortest = 3;
  constexpr std::size_t kLongest = 5;
  letters = U" ";
  for (std::size_t at = 0; at < word.size();) letters += next_code_point(word, at);
  letters += U' ';
  for (std::size_t first = 0; first < letters.size(); ++first) {
    std::uint64_t hash = 0;
    for (std::size_t length = 1; length <= std::min(kLongest, letters.size() - first); ++length) {
      hash = ((hash ^ hash >> 32) + letters[first + length - 1]) * kGoldenRatio;
      if (length >= kShortest) visit(hash >> (64 - kSubwordBucketBits));
    }
  }
}

}  // namespace

SubwordIndex::SubwordIndex(std::span<const std::string_view> words)
    : starts_((1U << kSubwordBucketBits) + 2), runs_(words.size()) {
  // A counting sort by bucket.
  std::u32string letters;
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    for_each_subword(words[word], letters, [&](std::size_t bucket) {
      ++starts_[bucket + 2];
      ++runs_[word];
    });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  words_.resize(starts_.back());
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    for_each_subword(words[word], letters, [&](std::size_t bucket) { words_[starts_[bucket + 1]++] = word; });
  }
}

std::vector<Match> SubwordIndex::alike(std::string_view word, std::size_t count) const {
  // A longer word loses for what it has besides, but a short one gains little by being short.
  constexpr float kLeastLengthRatio = 0.7F;
  std::vector<float> shared(runs_.size());
  std::vector<Match> matches;
  float total = 0;
  float runs = 0;
  std::u32string letters;
  for_each_subword(word, letters, [&](std::size_t bucket) {
    const auto having = std::span(words_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
    const float rarity = std::log1p(static_cast<float>(runs_.size()) / static_cast<float>(having.size() + 1));
    total += rarity;
    ++runs;
    for (std::size_t i = 0; i < having.size(); ++i) {
      if (i > 0 && having[i] == having[i - 1]) continue;
      if (shared[having[i]] == 0) matches.push_back({having[i], 0});
      shared[having[i]] += rarity;
    }
  });
  for (auto& [id, score] : matches) {
    score = shared[id] / total / std::sqrt(std::max(static_cast<float>(runs_[id]) / runs, kLeastLengthRatio));
  }
  if (count > 0 && matches.size() > count) {
    const auto last = matches.begin() + static_cast<std::ptrdiff_t>(count - 1);
    std::ranges::nth_element(matches, last, std::greater(), &Match::score);
    std::erase_if(matches, [least = last->score](Match match) { return match.score < least; });
  }
  return matches;
}

}  // namespace freshet
