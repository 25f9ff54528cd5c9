#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/state.hpp"

namespace freshet {

// From what a user writes to a store's words, and back.

/// The word as it would be counted, or else in another letter case, if the store has it.
std::optional<WordId> find_word(const State& state, std::string_view written);
/// Throws NotFound, with suggestions.
WordId require_word(const State& state, std::string_view written);
/// Throws NotFound also for a word below the store's min_count.
WordId require_frequent_word(const State& state, std::string_view written);

/// The stop word, number or single letter, if it is one and occurs.
std::optional<WordId> find_minor(const State& state, std::string_view written);

/// Whether it would be counted as a word that has been removed.
bool is_removed_word(const State& state, std::string_view written);

/// The words of a text that the store has, in order of id.
std::vector<Term> terms_of(const State& state, std::string_view text);

/// One word as require_frequent_word() finds it, or the terms of a longer text. Throws NotFound if there are none.
std::vector<Term> require_terms(const State& state, std::string_view text);

/// What answers call a word: never a stem, and always something that find_word() takes back to it.
std::string display_word(const State& state, WordId word);

/// The ways in which the store's articles write the word, most frequent first.
std::vector<WrittenForm> written_forms(const State& state, WordId word);

}  // namespace freshet
