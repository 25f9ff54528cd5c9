#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/reader/reader.hpp"

namespace freshet {

// What one occurrence counts, beside one of the word that was typed.

/// Of the same word, written otherwise: "Gödel" for "Godel".
inline constexpr float kSpellingShare = 0.6F;
/// Of another word of the same stem, which may mean something else, as "universe" does beside "university".
inline constexpr float kDerivationShare = 0.5F;
/// Of a longer word that has it as a part.
inline constexpr float kPartShare = 0.3F;

/// Whether a word of that share is neither the typed one nor of its stem.
inline bool is_variant(float share) { return share == kSpellingShare || share == kPartShare; }

/// A typed word, and all that it finds in a store.
struct QueryTerm {
  struct Word {
    WordId id;
    float share;             ///< What one occurrence counts.
    std::uint64_t articles;  ///< That have it.
  };

  std::size_t bytes() const;
  bool has(WordId word) const;
  /// Of the title_terms() of a title.
  bool is_in(std::span<const std::uint32_t> title) const;
  /// Unless it has the word already.
  void add(Word word);
  /// The same for a content word.
  void add(const Vocabulary& vocabulary, WordId word, float share);

  std::string token;                      ///< As it was typed.
  std::string key;                        ///< Its search_term(), or a prefix with its star.
  std::vector<std::uint32_t> title_keys;  ///< Those by which titles have it.
  std::vector<Word> words;  ///< Content words and stop words that occur. The typed one is first, if it does.
  /// Spellings that no posting list has: "Wi-Fi" for "wifi", and "leaves", which counts as "leave", for "leaf".
  std::vector<std::vector<FormId>> runs;
  std::vector<std::uint32_t> texts_of_runs;  ///< One for each of their occurrences, in order.
  std::uint64_t articles = 0;                ///< About how many have it.
  bool is_stop_word = false;                 ///< But no number, which says more.
  float weight = 0;                          ///< The most that it adds to a score.
};

// These take a token in NFC, and give no weight yet.

/// Its forms in any letter case, and the other words of its stem.
QueryTerm query_term(const Vocabulary& vocabulary, const std::string& token);
/// The commonest words that start so, whatever their case and accents. Reads the whole vocabulary.
QueryTerm prefix_term(const Reader& reader, const std::string& prefix);

/// Whether any article has it, in its text or its title.
bool occurs(const Corpus& corpus, const QueryTerm& term);

struct CommonWord {
  WordId id;
  bool is_content;
  std::uint64_t articles;
};

/// The words of some forms that occur, up to `count` of the commonest.
std::vector<CommonWord> commonest_words(const Reader& reader, std::span<const FormId> forms, std::size_t count);

}  // namespace freshet
