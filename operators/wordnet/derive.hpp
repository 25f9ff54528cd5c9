#pragma once

#include "operators/primitives/bytes.hpp"
#include "operators/wordnet/database.hpp"

namespace freshet::wordnet {

/// The tables of a Morphology: the parts of speech of single words, names and irregular forms.
Blob derive_morphology(const Database& database);

/// The tables of a Lexicon over words and phrases. A word is pulled by the words of its senses and of related senses,
/// each sense in proportion to its frequency. Antonyms and offensive senses are left out.
Blob derive_graph(const Database& database);

/// The tables of a Senses. `morphology` finds the lemmas in the glosses.
Blob derive_senses(const Database& database, Bytes morphology);

}  // namespace freshet::wordnet
