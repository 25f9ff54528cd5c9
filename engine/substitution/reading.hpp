#pragma once

#include <optional>
#include <vector>

#include "engine/store/state.hpp"
#include "operators/substitution/part_of_speech.hpp"

namespace freshet::substitution {

/// Finds the words around the marked one, as far as its sentence goes. Throws UsageError if no word is marked.
Sentence read_sentence(const MarkedText& marked);

/// The store's word for a case-folded word of the dictionary.
std::optional<WordId> find_lemma(const State& state, const Lemmatizer& lemmatizer, std::string_view word);

/// The lemma under which a store's word can be offered with that part of speech, if it can. Never a stem.
std::optional<std::string> offered_lemma(const State& state, const Lemmatizer& lemmatizer, WordId word,
                                         std::optional<PartOfSpeech> pos);

struct ContextWord {
  WordId word;
  float weight;
};

/// The content words on both sides of the target, each weighted 1/(4d) at a distance of d content words.
std::vector<ContextWord> context_words(const State& state, const Sentence& sentence, WordSpace space);

}  // namespace freshet::substitution
