#pragma once

#include <string>
#include <string_view>

#include "freshet/queries.hpp"
#include "operators/bytes.hpp"

namespace freshet {

/// What each word of a language counts as. A view of compiled tables; safe to use from any thread.
class Lemmatizer {
 public:
  /// `compiled` is aligned to 8 bytes and outlives this. Takes constant time.
  explicit Lemmatizer(Bytes compiled);

  /// The case-folded lemma of a token as written, or "" for a stop word, a bare number or a single Latin letter.
  std::string lemma(std::string_view written) const;

  /// Whether lemmas are stems, and so not fit to show.
  bool stems() const;

  /// Whether any part of speech is known.
  bool knows_parts_of_speech() const;
  bool can_be(std::string_view lemma, PartOfSpeech pos) const;
};

}  // namespace freshet
