#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace freshet {

inline float term_weight(std::uint32_t count) { return count == 1 ? 1 : 1 + std::log(static_cast<float>(count)); }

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
