#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/substitution/reading.hpp"
#include "engine/substitution/token_counter.hpp"
#include "operators/substitution/exclusions.hpp"
#include "operators/substitution/inflector.hpp"

namespace freshet::substitution {

/// A question for substitutes as both methods see it: what is asked, and what may be answered.
class Request {
 public:
  /// The reader, which has the query's blocked words, outlives this. Throws UsageError if no word is marked.
  Request(const Reader& store, const MarkedText& marked, const SubstituteQuery& query);
  Request(const Request&) = delete;

  /// The store's word for a lemma of one word.
  std::optional<WordId> word_of(std::string_view lemma) const;
  /// How often the corpus has a lemma of one word, which may be a stop word.
  std::uint64_t count_of(std::string_view lemma) const;

  /// The lemma as it would stand in the target's place. None if it must not be offered, or lacks that form.
  std::optional<std::string> form_of(std::string_view lemma) const;

  /// Whether a PhraseEntry is as good an answer as a word.
  bool wants_phrases() const { return is_name || (is_phrase(lexeme.lemma) && !dictionary.find(lexeme.lemma)); }
  /// Whether a PhraseEntry may stand in for the target, as it is spelt.
  bool offers(const PhraseEntry& entry) const;

  /// Calls task(i) for the numbers below `count`, on any thread.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task) const;

  const Reader& reader;
  const Lemmatizer& lemmatizer;
  const wordnet::Senses dictionary;  ///< The built-in one, whichever lexicons the store has.
  const MarkedContext context;
  const bool is_name;
  const bool has_senses;  ///< Whether a WordNet among the store's lexicons applies to it.
  const Lexeme lexeme;
  const TokenCounter counter;

 private:
  bool is_offered(std::string_view lemma) const;
  bool is_rare(std::string_view lemma) const;
  std::string with_own_capitals(std::string word, std::string_view lemma) const;

  Exclusions exclusions_;
  Inflector inflect_;
  bool target_is_rare_;
};

}  // namespace freshet::substitution
