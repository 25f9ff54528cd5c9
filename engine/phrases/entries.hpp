// What answers make of a PhraseEntry.
#pragma once

#include <string>
#include <vector>

#include "engine/reader/reader.hpp"

namespace freshet {

/// At least as many of its occurrences as have come, gone or got new neighbours since the rebuild.
std::uint64_t changed_occurrences(const Reader& reader, const PhraseEntry& entry);

/// Whether it has kept the store's min_count through those changes.
bool still_occurs(const Reader& reader, const PhraseEntry& entry);

/// The words that mostly occur in it, as "angeles" does in "Los Angeles".
std::vector<WordId> pieces_of(const Reader& reader, const PhraseEntry& entry);

/// A word's Vocabulary::display(), in the letter case that the corpus mostly gives it: "Chicago", "NATO".
std::string in_usual_case(const Vocabulary& vocabulary, WordId word, const std::string& displayed);

/// What answers call it: always something that a question takes back to it.
std::string display(const Reader& reader, const PhraseEntry& entry);

/// Its row in an export of words with phrases.
std::string label_of(const Reader& reader, const PhraseEntry& entry);

/// The entries that still occur and are not blocked, in order of id.
std::vector<PhraseEntry> offered_entries(const Reader& reader);

}  // namespace freshet
