#include "operators/token_vectors.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "operators/algebra/kernels.hpp"
#include "operators/language/negations.hpp"
#include "operators/primitives/hash.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tfidf.hpp"

namespace freshet {
namespace {

// Of a stop word that is in every sentence, and of a token that a large corpus has only a few hundred times.
constexpr float kLeastRarity = 2;
constexpr float kGreatestRarity = 14;
// The length of a word's spelling, beside the 1 of its meaning.
constexpr float kSpellingWeight = 0.8F;
// In a text of more distinct tokens, the spellings of known words are mostly noise, and fade.
constexpr float kMostSpeltTokens = 32;
// The share of its rarity that a stop word weighs.
constexpr float kStopWordShare = 0.5F;
// A negation is common, but turns a sentence round. It weighs this share of an unseen word.
constexpr float kNegationShare = 0.75F;
// Beside the 1 that all negations share: "didn't" says a little more than "not".
constexpr float kOwnShareOfNegation = 0.5F;

// A string's random signs are a run of one fixed sequence, from the one of this many places that its hash picks.
constexpr std::size_t kPlaces = 1 << 16;

UnitVector random_signs(std::string_view text, std::size_t components) {
  static const auto kSigns = [] {
    std::array<std::int8_t, kPlaces + kMostComponents> signs{};
    std::uint64_t bits = 0;
    for (std::uint64_t i = 0; i < signs.size(); ++i, bits >>= 1) {
      if (i % 64 == 0) bits = hash64(object_bytes(i));
      signs[i] = (bits & 1) == 0 ? -1 : 1;
    }
    return signs;
  }();
  return {std::as_bytes(std::span(kSigns).subspan(hash64(text) % kPlaces, components)), 1, Precision::kBytes};
}

// Two runs, since one alone would too often be another token's.
void add_whole(const std::string& key, float weight, std::span<float> sum) {
  add_scaled(random_signs(key, sum.size()), weight, sum);
  add_scaled(random_signs(key + '>', sum.size()), weight, sum);
}

// As in fastText: the whole word, and each run of three or four of its letters, with marks for its ends.
void add_spelling(std::string_view word, std::size_t components, std::span<float> padded_sum) {
  const std::string marked = '<' + std::string(word) + '>';
  std::vector<std::size_t> starts{0};
  starts.reserve(marked.size() + 1);
  for (std::size_t at = 0; at < marked.size(); starts.push_back(at)) next_code_point(marked, at);
  std::vector<std::string_view> parts{word};
  parts.reserve(2 * starts.size());
  for (const std::size_t letters : {3, 4}) {
    for (std::size_t i = 0; i + letters < starts.size(); ++i) {
      parts.emplace_back(&marked[starts[i]], starts[i + letters] - starts[i]);
    }
  }
  const float weight = kSpellingWeight / std::sqrt(static_cast<float>(parts.size() * components));
  // Whole registers are added in half the time, so the padding is summed too, and then cleared.
  for (const std::string_view part : parts) add_scaled(random_signs(part, padded_sum.size()), weight, padded_sum);
  std::ranges::fill(padded_sum.subspan(components), 0.0F);
}

float weight_of(const TokenFacts& token) {
  std::size_t at = 0;
  const bool is_function_word =
      token.is_stop_word && u_isalpha(static_cast<UChar32>(next_code_point(token.key, at))) != 0;
  return is_function_word ? kStopWordShare * token.rarity : token.rarity;
}

}  // namespace

float rarity(std::uint64_t count, std::uint64_t tokens) {
  return std::min(kGreatestRarity, kLeastRarity + std::log1p(static_cast<float>(tokens + 1) /
                                                             static_cast<float>(std::max<std::uint64_t>(count, 1))));
}

TokenSummer::TokenSummer(std::size_t components, std::string_view language, float unseen_rarity, std::size_t most_kept)
    : components_(components),
      language_(language),
      negation_weight_(kNegationShare * unseen_rarity),
      most_kept_(most_kept),
      token_(padded(components)),
      sum_(padded(components)) {}

bool TokenSummer::finish(std::span<float> unit) {
  add_counted();
  std::ranges::fill(unit.subspan(components_), 0.0F);
  const float factor = inverse_length(sum_);
  scale(std::span(sum_).first(components_), factor, unit);
  std::ranges::fill(sum_, 0.0F);
  if (by_form_.size() > most_kept_) forget();
  return factor > 0;
}

std::uint32_t TokenSummer::place_of(std::optional<TokenFacts> token) {
  if (!token) return kLeftOut;
  const auto [known, is_new] =
      by_key_.try_emplace(hash64(token->key) + (token->is_stop_word ? 1 : 0), summands_.size());
  if (is_new) {
    const bool negates = is_negation(language_, token->key);
    if (negates) token->meaning = {};
    summands_.push_back({vector_of(*token, negates), token->meaning, negates ? negation_weight_ : weight_of(*token)});
    counts_.push_back(0);
  }
  return known->second;
}

// The token's vector, which is kept in `codes_` at a byte a component.
UnitVector TokenSummer::vector_of(const TokenFacts& token, bool negates) {
  constexpr std::size_t kVectorsPerBlock = 64;
  std::ranges::fill(token_, 0.0F);
  const std::span<float> vector = std::span(token_).first(components_);
  if (negates) {
    add_whole("not", 1, vector);
    add_whole(token.key, kOwnShareOfNegation, vector);
  } else if (token.is_stop_word) {
    // Its letters say nothing: 100 is no more like 1000 than "in" is like "into".
    add_whole(token.key, 1, vector);
  } else {
    add_scaled(token.meaning, 1, vector);
    add_spelling(token.key, components_, token_);
  }
  const std::size_t place = summands_.size() % kVectorsPerBlock;
  if (place == 0) codes_.emplace_back(kVectorsPerBlock * token_.size());
  return quantize(token_, Precision::kBytes, std::span(codes_.back()).subspan(place * token_.size(), token_.size()));
}

void TokenSummer::count(std::uint32_t place) {
  // Bounds the memory for a huge text, whose parts are then summed one by one.
  constexpr std::size_t kMostDistinct = 1 << 15;
  if (counts_[place]++ > 0) return;
  counted_.push_back(place);
  __builtin_prefetch(&summands_[place]);
  if (counted_.size() < kMostDistinct) return;
  add_counted();
  forget();
}

void TokenSummer::add_counted() {
  constexpr std::size_t kFetchedAhead = 6;  // Most vectors are in no cache.
  const float spelt_share = kMostSpeltTokens / std::max(kMostSpeltTokens, static_cast<float>(counted_.size()));
  for (std::size_t i = 0, fetched = 0; i < counted_.size(); ++i) {
    for (; fetched < std::min(i + kFetchedAhead, counted_.size()); ++fetched) {
      const Bytes codes = summands_[counted_[fetched]].vector.codes;
      for (std::size_t at = 0; at < codes.size(); at += kCacheLine) __builtin_prefetch(&codes[at]);
    }
    const Summand& summand = summands_[counted_[i]];
    const float weight = term_weight(std::exchange(counts_[counted_[i]], 0)) * summand.weight;
    const float share = summand.meaning.empty() ? 1 : spelt_share;
    add_scaled(summand.vector, share * weight, sum_);
    if (share < 1) add_scaled(summand.meaning, (1 - share) * weight, sum_);
  }
  counted_.clear();
}

void TokenSummer::forget() {
  by_form_.clear();
  by_key_.clear();
  summands_.clear();
  counts_.clear();
  codes_.clear();
}

}  // namespace freshet
