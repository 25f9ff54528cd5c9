#pragma once

#include <string_view>

#include "operators/language/lemmatizer.hpp"
#include "operators/primitives/bytes.hpp"
#include "operators/wordnet/senses.hpp"

namespace freshet {

/// WordNet 3.0, compiled when the library was built. Its licence is WORDNET-LICENSE in this folder.
struct BuiltInTables {
  Bytes morphology;
  Bytes graph;
  Bytes senses;
};

BuiltInTables built_in_tables();

/// What tells antonyms and offensive words in a store's language, whichever lexicons it has: the built-in WordNet for
/// English, and nothing for any other.
wordnet::Senses built_in_senses(const Lemmatizer& lemmatizer);

/// Whether two words, as an answer shows them, are opposites.
bool are_antonyms(const Lemmatizer& lemmatizer, std::string_view a, std::string_view b);

}  // namespace freshet
