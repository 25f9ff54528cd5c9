// From what a user writes to a store's words, and back.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "operators/algebra/top.hpp"
#include "operators/language/lemmatizer.hpp"
#include "operators/names.hpp"
#include "operators/phrases.hpp"
#include "operators/text/tokenizer.hpp"

namespace freshet {

class PartIndex;
class State;

void throw_if_stopped(const std::stop_token& stop);

/// Splits a text as an article's is. The tokens last until this thread's next call. Throws InputError past the limit.
std::span<const Token> tokens_of(std::string_view text);
inline bool is_one_word(std::string_view written) { return tokens_of(written).size() == 1; }
/// The word without the spaces or punctuation around it, in NFC.
std::string one_token(std::string_view written);

/// What a store counts a token as.
struct Lookup {
  enum Kind { kWord, kStopWord, kRemoved, kUnknown };

  Kind kind = kUnknown;
  WordId word = kNo<WordId>;  ///< Of a word, or of a stop word that occurs.
};

struct DistinctToken {
  std::string_view text;
  Lookup found;
  std::uint32_t count;
};

struct WordCounts {
  std::uint64_t count = 0;
  std::uint64_t articles = 0;
  /// Occurrences that have come, gone or got new neighbours. It only grows.
  std::uint64_t turnover = 0;
};

/// The words of one epoch, which must outlive it.
class Vocabulary {
 public:
  explicit Vocabulary(const State& state, std::stop_token stop = {});

  const Lemmatizer& lemmatizer() const { return lemmatizer_; }
  /// Ids are below this.
  std::uint32_t id_bound() const;
  /// Occurrences of all content words.
  std::uint64_t tokens() const;

  /// The token as it would be counted, or else in another letter case. A stop word stays one: "us" is never "US".
  Lookup look_up(std::string_view token) const;
  /// The words that the token is in each letter case, the one that is written first.
  std::vector<WordId> in_any_case(std::string_view token) const;
  /// The content word that a user has written alone.
  std::optional<WordId> find(std::string_view written) const;
  /// By its lemma, if it occurs.
  std::optional<WordId> find_lemma(std::string_view lemma) const;
  bool is_removed_lemma(std::string_view lemma) const;

  // These go in order of first occurrence.
  std::vector<DistinctToken> read(std::string_view text) const;
  std::vector<Term> terms(std::string_view text) const;
  /// The content words that occur less often than that, each once and as it is first written.
  std::vector<std::string> rarer_than(std::uint64_t count, std::string_view text) const;

  /// Empty if the text has too many tokens or lines to be a phrase, or a token that does not occur.
  Phrase phrase(std::string_view text) const;
  /// Its lemmas and stop words, with a space between them.
  std::string lemma(const Phrase& phrase) const;
  /// The normalized_pmi() of its content words, if it occurs that often.
  float association(const Phrase& phrase, std::uint64_t occurrences) const;

  std::string_view lemma(WordId word) const;
  /// What answers call a word: never a stem, and always something that find() takes back to it.
  std::string display(WordId word) const;
  /// By lemma, which is the same in every store.
  TieOrder order() const;

  /// Zeros for a stop word.
  WordCounts counts(WordId word) const;
  WordCounts counts(PhraseToken token) const;
  std::uint64_t count(WordId word) const { return counts(word).count; }
  /// Whether it has the store's min_count.
  bool has_vector(WordId word) const;
  float idf(WordId word) const;
  /// The words that occur, in order of id.
  void for_each(const std::function<void(WordId, const WordCounts&)>& visit) const;
  /// The raw ids of those that have a vector.
  std::vector<std::uint32_t> with_vectors() const;

  /// A token or a gap_form() exactly as it is written, if an article has ever had it.
  std::optional<FormId> find_form(std::string_view text) const;
  std::string_view text(FormId form) const;
  std::uint64_t count(FormId form) const;
  std::uint64_t count_as_written(std::string_view text) const;
  std::uint32_t form_bound() const;
  /// In order of id. Reads the whole vocabulary.
  void for_each_form(const std::function<void(FormId, std::string_view)>& visit) const;
  /// Of the forms that there were at the last full rebuild. None if the views lack it.
  std::optional<PartIndex> stored_parts() const;
  /// Of the forms [first, end).
  PartIndex index_parts(std::uint32_t first, std::uint32_t end) const;
  /// Every form that a content word has ever had.
  std::vector<FormId> forms(WordId word) const;
  /// Those that occur, the most frequent first.
  std::vector<WrittenForm> written_forms(WordId word) const;

  /// The share of a word's occurrences that are written in that case.
  float share_in(LetterCase wanted, WordId word) const;
  float capital_share(WordId word) const { return 1 - share_in(LetterCase::kSmall, word); }
  /// Whether its first and last words have capitals, in a language where those mark names.
  bool is_written_as_name(std::string_view text) const;

  // Look-ups mostly wait for memory, which these fetch for many at once.
  void prefetch_lemmas(std::span<const std::string> lemmas) const;
  void prefetch_forms(std::span<const std::string> texts) const;
  /// Their texts and counts, and the counts of their words.
  void prefetch(std::span<const FormId> forms) const;

 private:
  const State& state_;
  Lemmatizer lemmatizer_;
  std::stop_token stop_;
};

/// As Vocabulary::phrase(), with the caller's way to look up a token.
Phrase phrase_in(std::string_view text, const std::function<Lookup(std::string_view token)>& look_up);

}  // namespace freshet
