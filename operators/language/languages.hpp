#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freshet {

class Orthography;

// What is known of each language. A language is named by its two- or three-letter code.

/// "pt" for "pt-BR", "por" or "Portuguese", and "en" for Wikipedia's "simple". Throws UsageError for an unknown name.
std::string primary_language(std::string_view code);

/// Its articles, pronouns, prepositions, conjunctions and auxiliaries, as written; none for a language without a list.
std::vector<std::string> stop_words_of(std::string_view language);

/// The words that lose their vowel to an apostrophe and join the next word, as "l" does in "l'acqua".
std::vector<std::string> elisions_of(std::string_view language);

/// Whether a word is one of those that spaces separate in `list`.
bool is_listed(std::string_view word, std::string_view list);

/// False if a blank or ASCII punctuation makes the tokeniser split the entry of a dictionary.
bool is_one_token(std::string_view entry);

/// What a lexicon calls an entry of several tokens: their normal forms with one space between, as in "wi fi".
std::string phrase_key(const Orthography& orthography, std::string_view entry);
inline bool is_phrase_key(std::string_view name) { return name.find(' ') != std::string_view::npos; }

bool has_stemmer(std::string_view language);

/// Snowball's stem of a case-folded word, in a language that has a stemmer.
std::string stem(std::string_view language, std::string_view word);

}  // namespace freshet
