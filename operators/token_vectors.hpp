// A text's vector is the weighted sum of its tokens'. A token's vector is what it means, if the corpus tells, plus how
// it is spelt. So numbers, stop words and unseen words count, and the same word is nearer than its synonym.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/algebra/matrix.hpp"
#include "operators/primitives/bytes.hpp"

namespace freshet {

/// Grows with the logarithm of how seldom a token occurs among that many, up to a limit that rare and unseen tokens
/// share.
float rarity(std::uint64_t count, std::uint64_t tokens);

/// What a corpus knows of a token.
struct TokenFacts {
  std::string key;  ///< Its lemma, or the Lemmatizer::term() of a stop word.
  bool is_stop_word = false;
  float rarity = 0;
  UnitVector meaning;  ///< Empty if it has none. It outlives the summer.
};

/// Sums one text after another, and keeps the vectors of the tokens that it has met. Serves one thread.
class TokenSummer {
 public:
  /// The vectors have that many components. It forgets all of them once it has more than `most_kept`.
  TokenSummer(std::size_t components, std::string_view language, float unseen_rarity, std::size_t most_kept);

  /// Adds a token to the text at hand. `form` is any number that stands for it as it is written. The first time, it
  /// calls `describe` for its TokenFacts, or for none if it is to be left out.
  template <class Describe>
  void add(std::uint64_t form, Describe describe) {
    auto known = by_form_.find(form);
    if (known == by_form_.end()) known = by_form_.emplace(form, place_of(describe())).first;
    if (known->second != kLeftOut) count(known->second);
  }

  /// Ends the text and writes its unit vector, with zeros for any further components. False if it is zero.
  bool finish(std::span<float> unit);

 private:
  static constexpr std::uint32_t kLeftOut = ~std::uint32_t{0};

  struct Summand {
    UnitVector vector;
    UnitVector meaning;
    float weight = 0;
  };

  std::uint32_t place_of(std::optional<TokenFacts> token);
  UnitVector vector_of(const TokenFacts& token, bool negates);
  void count(std::uint32_t place);
  void add_counted();
  void forget();

  std::size_t components_;
  std::string_view language_;
  float negation_weight_;
  std::size_t most_kept_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> by_form_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> by_key_;
  std::vector<Summand> summands_;
  std::vector<std::uint32_t> counts_;  // Of each summand, in the text at hand.
  std::deque<Blob> codes_;
  std::vector<std::uint32_t> counted_;
  std::vector<float> token_;
  std::vector<float> sum_;
};

}  // namespace freshet
