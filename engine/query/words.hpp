#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/state.hpp"
#include "operators/phrases.hpp"

namespace freshet {

// From what a user writes to a store's words, and back.

bool is_one_word(std::string_view written);
/// The word without the spaces or punctuation around it.
std::string one_token(std::string_view written);

/// Whether it has the store's min_count.
inline bool has_vector(const State& state, WordId word) {
  return state.catalogue.word(word).count >= state.settings.min_count;
}

/// The word as it would be counted, or else in another letter case, if the store has it.
std::optional<WordId> find_word(const State& state, std::string_view written);
/// Throws NotFound, with suggestions.
WordId require_word(const State& state, std::string_view written);
/// Throws NotFound also for a word below the store's min_count.
WordId require_frequent_word(const State& state, std::string_view written);

/// The stop word, number or single letter, if it is one and occurs.
std::optional<WordId> find_minor(const State& state, std::string_view written);

/// Throws the NotFound that says why a word or a phrase has no vector.
[[noreturn]] void throw_without_vector(const State& state, std::string_view written);

/// Whether it would be counted as a word that has been removed.
bool is_removed_word(const State& state, std::string_view written);

/// The words of a text that the store has, in order of id.
std::vector<Term> terms_of(const State& state, std::string_view text);

/// The words of a text that the store counts less often than that, each once and as it is first written.
std::vector<std::string> unusable_words(const State& state, std::string_view text, std::uint64_t least_count);

/// Empty if the text is too long for a phrase, or has a token that the store lacks.
Phrase find_phrase(const State& state, std::string_view written);
bool is_short_enough_for_phrase(std::string_view written);

/// Of the words with a vector that a letter added, dropped, changed or swapped makes of the lemma.
std::optional<WordId> commonest_one_slip_from(const State& state, std::string_view lemma);

/// One word as require_frequent_word() finds it, or the terms of a longer text. Throws NotFound if there are none.
std::vector<Term> require_terms(const State& state, std::string_view text);

/// What answers call a word: never a stem, and always something that find_word() takes back to it.
std::string display_word(const State& state, WordId word);

/// The ways in which the store's articles write the word, most frequent first.
std::vector<WrittenForm> written_forms(const State& state, WordId word);

}  // namespace freshet
