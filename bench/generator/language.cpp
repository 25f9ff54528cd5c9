#include "language.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

namespace freshet::generator {
namespace {

// Fitted by eye to English Wikipedia, where 100 million words hold about 800,000 different ones.
constexpr double kRankOffset = 20;    // Flattens the first ranks, which stop words have left.
constexpr double kKneeRank = 10'000;  // Where the core vocabulary gives way to names and terms.
constexpr double kTailExponent = 1.7;

constexpr int kTopicBits = 12;
constexpr int kKeptBits = 6;  // The highest bits of a rank, which no topic changes.

constexpr std::array<std::string_view, 32> kStopWords = {"the",  "of",  "and", "in",   "to",    "a",    "was",  "is",
                                                         "for",  "as",  "on",  "by",   "with",  "that", "from", "at",
                                                         "it",   "an",  "his", "are",  "which", "he",   "be",   "were",
                                                         "this", "has", "had", "have", "or",    "not",  "its",  "but"};

constexpr int kSyllableBits = 6;
constexpr int kMaxSyllables = 9;
constexpr int kUsualSyllables = 4;  // Always written, used or not, since a loop of varying length is mispredicted.
using Syllable = std::array<char, 4>;

/// No syllable starts another, and none ends as an English inflection does.
constexpr auto kSyllables = [] {
  constexpr std::array<std::string_view, 16> onsets = {"b",  "d",  "k",  "l",  "m",  "n",  "v",  "z",
                                                       "br", "dr", "fl", "gl", "kr", "pl", "st", "tr"};
  constexpr std::string_view vowels = "aiou";
  std::array<Syllable, 1 << kSyllableBits> syllables{};
  for (std::size_t i = 0; i < syllables.size(); ++i) {
    *std::ranges::copy(onsets[i / vowels.size()], syllables[i].begin()).out = vowels[i % vowels.size()];
  }
  return syllables;
}();

/// The rank below which `share` of all occurrences lie.
double rank_at(double share) {
  const double core_mass = std::log1p(kKneeRank / kRankOffset);
  const double tail_mass = 1 / (kTailExponent - 1);
  const double mass = share * (core_mass + tail_mass);
  if (mass < core_mass) return kRankOffset * std::expm1(mass);
  return std::min(kKneeRank * std::pow(1 - (mass - core_mass) / tail_mass, -tail_mass), 0x1p53);
}

}  // namespace

Language::Language() {
  for (std::size_t i = 0; i < kTableSize; ++i) {
    const double share = static_cast<double>(i) / kTableSize;
    rank_quantiles_[i] = rank_at(share);
    const std::string_view word = kStopWords[static_cast<std::size_t>(std::pow(kStopWords.size() + 1, share)) - 1];
    stop_words_[i].size = word.copy(stop_words_[i].letters.data(), word.size());
  }
}

std::uint64_t Language::rank(Random& random) const {
  constexpr int kInterpolated = kTableSize - 8;  // Beyond it the curve is too steep for straight lines.
  const double share = random.uniform();
  const double place = share * kTableSize;
  const int step = static_cast<int>(place);
  if (step >= kInterpolated) return static_cast<std::uint64_t>(rank_at(share));
  const double width = rank_quantiles_[step + 1] - rank_quantiles_[step];
  return static_cast<std::int64_t>(rank_quantiles_[step] + (place - step) * width);
}

Word Language::spell(std::uint64_t rank) {
  const int syllables = std::clamp<int>((std::bit_width(rank) + kSyllableBits - 1) / kSyllableBits, 2, kMaxSyllables);
  Word word;
  std::size_t size = 0;
  for (int i = 0; i < std::max(syllables, kUsualSyllables); ++i, rank >>= kSyllableBits) {
    const Syllable& syllable = kSyllables[rank % kSyllables.size()];
    std::memcpy(&word.letters[size], syllable.data(), syllable.size());
    size += (i < syllables) * (2 + (syllable[2] != 0));
  }
  word.size = size;
  return word;
}

std::uint64_t within_topic(std::uint64_t rank, std::uint64_t topic) {
  const int bits = std::clamp(static_cast<int>(std::bit_width(rank)) - kKeptBits, 0, kTopicBits);
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  return (rank & ~mask) | (topic & mask);
}

}  // namespace freshet::generator
