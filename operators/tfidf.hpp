#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "operators/postings.hpp"

namespace freshet {

/// In order of their first occurrence.
std::vector<Term> count_distinct(std::span<const WordId> words);

/// 1 + ln count
inline float term_weight(std::uint32_t count) {
  static constexpr float kFirst[] = {0, 1, 1.6931472F, 2.0986123F, 2.3862944F, 2.6094379F, 2.7917595F, 2.9459102F};
  return count < std::size(kFirst) ? kFirst[count] : 1 + std::log(static_cast<float>(count));
}

/// Never quite zero, so that a text whose every word is in every article still has a direction.
inline float inverse_document_frequency(std::uint64_t with_word, std::uint64_t articles) {
  constexpr float kLeast = 1e-3F;
  return std::max(kLeast, std::log(static_cast<float>(articles) / static_cast<float>(with_word)));
}

/// What stands for the IDF where words' unit vectors are summed. A rare word's vector already points its own way, and
/// the full IDF would let a few of them outweigh the topic.
inline float summand_idf(std::uint64_t with_word, std::uint64_t articles) {
  return std::sqrt(inverse_document_frequency(with_word, articles));
}

}  // namespace freshet
