#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/queries.hpp"
#include "operators/language/morphology.hpp"
#include "operators/primitives/bytes.hpp"
#include "operators/primitives/packed_arrays.hpp"

namespace freshet {

/// How a word becomes a lemma. The values are stored.
enum class LemmaMethod : std::uint8_t { kNone, kWordNet, kSnowball, kTable };

/// What each word of a language counts as. A view of compiled tables; safe to use from any thread.
class Lemmatizer {
 public:
  /// `morphology` is compiled, or empty. Without `stop_words`, which are in normal form, the language's own are used.
  static Blob compile(std::string_view language, LemmaMethod method, Bytes morphology,
                      const std::optional<std::vector<std::string>>& stop_words);

  /// `compiled` is aligned to 8 bytes and outlives this. Takes constant time.
  explicit Lemmatizer(Bytes compiled);

  /// The case-folded lemma of a token as written, or "" for a stop word, a bare number or a single Latin letter.
  std::string lemma(std::string_view written) const;

  /// The key of a token that lemma() rejects: its normal form, and never empty. It may spell another token's lemma, as
  /// "us" does that of "US".
  std::string term(std::string_view written) const;

  /// The token without an elided article before it or a possessive after it: the part that is fit to show.
  std::string_view bare(std::string_view written) const;

  /// The word in normal form, and every lemma that the tables say it may be a form of.
  std::set<std::string> possible_lemmas(std::string_view written) const;

  /// Whether lemmas are stems, and so not fit to show.
  bool stems() const { return method_ == LemmaMethod::kSnowball; }

  /// Whether any part of speech is known.
  bool knows_parts_of_speech() const { return !stems() && morphology_.knows_parts_of_speech(); }
  bool can_be(std::string_view lemma, PartOfSpeech pos) const;
  /// False if the tables have it only as an article, a preposition or the like.
  bool is_content_word(std::string_view lemma) const;

  LemmaMethod method() const { return method_; }
  bool is_english() const { return english_; }
  /// Whether morphology() is WordNet's, as it is for English under every method but kTable.
  bool has_english_morphology() const { return english_ && method_ != LemmaMethod::kTable; }
  const Morphology& morphology() const { return morphology_; }

 private:
  std::string reduce(std::string word, std::string_view written) const;

  std::string_view language_;
  bool english_;
  LemmaMethod method_;
  bool own_stop_words_;
  StringTable stop_words_;
  StringTable elisions_;
  Morphology morphology_;
};

/// A word as the tables hold it: case-folded, with plain apostrophes.
std::string normal_form(std::string_view word);

}  // namespace freshet
