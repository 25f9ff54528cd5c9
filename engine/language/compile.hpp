#pragma once

#include <string>

#include "operators/language/lemmatizer.hpp"
#include "operators/primitives/bytes.hpp"
#include "operators/wordnet/database.hpp"

namespace freshet {

/// What `--lemmas` means for a language when it is not given.
std::string default_lemmas(const std::string& language);

/// The tables of a Lemmatizer, which takes resolve_exactly() with them. They are the same bytes for the same words,
/// however a file was saved or named. `stop_words` is "default", "none" or a file. Throws UsageError or InputError.
Blob compile_language(const std::string& language, const std::string& lemmas, const std::string& stop_words);

struct CompiledLexicon {
  std::string name;
  Blob graph;   ///< The tables of a Lexicon.
  Blob senses;  ///< What substitution needs beyond the graph; empty for a plain list of synonyms.
};

CompiledLexicon compile_wordnet(const wordnet::Database& database, const Lemmatizer& lemmatizer);

/// The WordNet that is built into the library, over the lemmas of an English store.
CompiledLexicon built_in_wordnet(const Lemmatizer& lemmatizer);

/// Today's tables for those of a store of format 1. What was built in is compiled again, and a user's own is kept.
Blob upgrade_language(Bytes format_1_tables);

/// A lexicon of a store of format 1, over the lemmas of its upgraded language.
CompiledLexicon upgrade_lexicon(CompiledLexicon lexicon, const Lemmatizer& upgraded);

}  // namespace freshet
