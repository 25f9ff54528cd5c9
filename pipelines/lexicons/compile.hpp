#pragma once

#include <cstdint>
#include <string>

#include "engine/language/compile.hpp"

namespace freshet::lexicons {

/// What a store calls a lexicon: "wordnet" for WordNet's database, and otherwise the file's name without its folder.
std::string name_of_source(const std::string& source);

struct Compilation {
  CompiledLexicon lexicon;
  /// Entries that a store never counts as one word, such as "ice cream", and the first of them.
  std::uint64_t phrases = 0;
  std::string first_phrase;
};

/// Any source of read_word_lists(), over a store's lemmas. In a list, a head and a neighbour pull on each other.
/// Throws InputError if that leaves no pair.
Compilation compile_lexicon(const std::string& source, const Lemmatizer& lemmatizer);

}  // namespace freshet::lexicons
