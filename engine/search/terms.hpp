#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet {

/// A typed word, and all that it finds in a store: its forms in any letter case, and the other words of its stem.
struct QueryTerm {
  struct Word {
    WordId id;
    float share;  ///< What one occurrence counts.
  };

  bool has(WordId word) const;

  std::string key;             ///< Its search_term(), by which titles have it.
  std::vector<Word> words;     ///< Content words and minor tokens that occur. The typed one is first, if it does.
  std::uint64_t articles = 0;  ///< Of the commonest of its words.
  /// A stop word or a single letter, which says little by itself.
  bool is_faint = false;
  float weight = 0;  ///< The most that it adds to a score.
};

/// Finds the terms of one epoch, which must outlive it.
class Vocabulary {
 public:
  explicit Vocabulary(const State& state) : state_(state), lemmatizer_(state.lemmatizer()) {}

  const Lemmatizer& lemmatizer() const { return lemmatizer_; }

  /// Of a token in NFC. It has no weight yet.
  QueryTerm term(const std::string& token) const;

  /// Whether any article has it, in its text or its title.
  bool occurs(const QueryTerm& term) const;

  /// The commonest token that is one slip away, or "" if there is none.
  std::string respell(std::string_view token) const;

 private:
  void add_lemma(QueryTerm& term, std::string_view lemma, float share) const;
  void add_minor(QueryTerm& term, const std::string& token) const;
  void add_derivations(QueryTerm& term) const;

  const State& state_;
  Lemmatizer lemmatizer_;
};

/// The letters that a slip may have left out or replaced in this store.
const std::u32string& slip_letters(const State& state);

}  // namespace freshet
