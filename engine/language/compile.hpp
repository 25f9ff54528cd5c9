#pragma once

#include <functional>
#include <string>

#include "engine/io/line_reader.hpp"
#include "operators/language/lemmatizer.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/primitives/bytes.hpp"
#include "operators/wordnet/database.hpp"

namespace freshet {

/// What `--lemmas` means for a language when it is not given.
std::string default_lemmas(const std::string& language);

/// The tables of a Lemmatizer, which takes resolve_exactly() with them. They are the same bytes for the same words,
/// however a file was saved or named. `stop_words` is "default", "none" or a file. Throws UsageError or InputError.
Blob compile_language(const std::string& language, const std::string& lemmas, const std::string& stop_words);

/// The same from what has been read already. Without `stop_words` the language's own are used.
Blob compile_tables(std::string_view language, LemmaMethod method, Bytes lemma_table,
                    const std::optional<std::vector<std::string>>& stop_words);

// The files of --lemmas and --stop-words. Both readers throw InputError with the place of a fault.

/// Compiles a Morphology from rows of form, lemma and, optionally, part of speech. A header may give another order.
Blob read_lemma_table(LineReader& lines, const Orthography& orthography = Orthography());

/// Words as written. Blanks, commas or semicolons separate them, and "#" or "|" starts a comment.
std::vector<std::string> read_stop_words(LineReader& lines);

/// Either table may be a reference to a built-in one; see resolve_exactly().
struct CompiledLexicon {
  std::string name;
  Blob graph;   ///< The tables of a Lexicon.
  Blob senses;  ///< What substitution needs beyond the graph; empty for a plain list of synonyms.
};

CompiledLexicon compile_wordnet(const wordnet::Database& database, const Lemmatizer& lemmatizer);

/// The WordNet that is built into the library, over the lemmas of an English store.
CompiledLexicon built_in_wordnet(const Lemmatizer& lemmatizer);

/// The graph with each word under a new name, or left out where that is empty.
Blob renamed(const Lexicon& words, const std::function<std::string(std::string_view)>& rename);

}  // namespace freshet
