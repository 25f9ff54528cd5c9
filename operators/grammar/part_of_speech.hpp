#pragma once

#include <optional>

#include "operators/grammar/sentence.hpp"
#include "operators/language/lemmatizer.hpp"
#include "operators/wordnet/senses.hpp"

namespace freshet {

/// How a sentence uses its target.
struct Usage {
  std::string lemma;
  std::optional<PartOfSpeech> pos;  ///< None if the language's tables do not have the word.
};

/// The likeliest reading of the target, by how common each is and, in English, by the words beside it. Whatever
/// `given` has is taken as true.
Usage guess_usage(const Lemmatizer& lemmatizer, const Sentence& sentence, const Usage& given);

/// The usage of a target of several words that the dictionary has, such as "took place" or "well-known".
std::optional<Usage> phrase_usage(const Lemmatizer& lemmatizer, const wordnet::Senses& dictionary,
                                  std::string_view target);

/// The lemma under which a case-folded word can have a part of speech, if it can. A word that the tables lack may be
/// a noun, and without tables it may be anything.
std::optional<std::string> lemma_as(const Lemmatizer& lemmatizer, std::string_view word,
                                    std::optional<PartOfSpeech> pos);

}  // namespace freshet
