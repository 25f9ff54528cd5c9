#include "engine/language/antonyms.hpp"

#include "engine/language/built_in.hpp"
#include "operators/wordnet/senses.hpp"

namespace freshet {

wordnet::Senses built_in_senses(const Lemmatizer& lemmatizer) {
  return wordnet::Senses(lemmatizer.is_english() ? built_in_tables().senses : Bytes());
}

bool are_antonyms(const Lemmatizer& lemmatizer, std::string_view a, std::string_view b) {
  const wordnet::Senses senses = built_in_senses(lemmatizer);
  for (const std::string& lemma : lemmatizer.possible_lemmas(a)) {
    const wordnet::Opposites opposites(senses, lemma);
    for (const std::string& other : lemmatizer.possible_lemmas(b)) {
      if (opposites.contains(other)) return true;
    }
  }
  return false;
}

}  // namespace freshet
