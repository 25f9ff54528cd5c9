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

/// A store does not copy a built-in table, but refers to it by this mark, its name and its digest.
inline constexpr std::string_view kBuiltInMark = "built-in ";

/// What a store keeps of a table: a reference if it is built in, and otherwise the table itself.
Bytes refer_to_built_in(Bytes table);

/// The inverse, for a table that the counts depend on. Throws StoreError if this program's is another.
Bytes resolve_exactly(Bytes stored);
/// The inverse, for a table that only views and answers depend on: this program's of that name will do.
Bytes resolve_by_name(Bytes stored);

/// What tells antonyms and offensive words in a store's language, whichever lexicons it has: the built-in WordNet for
/// English, and nothing for any other.
wordnet::Senses built_in_senses(const Lemmatizer& lemmatizer);

/// Whether two words, as an answer shows them, are opposites.
bool are_antonyms(const Lemmatizer& lemmatizer, std::string_view a, std::string_view b);

}  // namespace freshet
