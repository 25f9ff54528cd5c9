#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "operators/language/morphology.hpp"

namespace freshet::english {

// WordNet's rules of inflection, over the Morphology that is derived from it.

/// One way to take a word: as a form of `lemma`.
struct Reading {
  std::string lemma;
  PartOfSpeech pos;
  std::uint32_t weight;  ///< How common the lemma is in that part of speech.
};

/// Every reading of a case-folded word, by part of speech.
std::vector<Reading> readings(const Morphology& morphology, std::string_view word);

/// The most common of a case-folded word's possible lemmas, with a head start for the word itself.
std::string base_form(const Morphology& morphology, std::string_view word);

/// What a lemma's spelling tells of the endings that it takes.
Morphology::Entry::Flag spelling_flags(std::string_view lemma);

/// Whether a case-folded word is an ordinal in digits, or a contraction such as "don't".
bool is_ordinal_or_contraction(std::string_view word);

/// One bit for what a case-folded word tells of the grammar beside it. Articles share one, as content words do, and
/// each common preposition has its own. The empty word stands for the end of a clause. The values are stored.
std::uint32_t word_class(std::string_view word);

}  // namespace freshet::english
