#include "engine/language/antonyms.hpp"

#include "engine/language/built_in.hpp"
#include "operators/language/english.hpp"
#include "operators/wordnet/opposites.hpp"

namespace freshet {
namespace {

/// The word and every lemma that it may be a form of.
std::vector<std::string> lemmas_of(const Lemmatizer& lemmatizer, std::string_view word) {
  std::vector<std::string> lemmas{normal_form(word)};
  for (auto& reading : english::readings(lemmatizer.morphology(), lemmas.front())) {
    if (reading.lemma != lemmas.front()) lemmas.push_back(std::move(reading.lemma));
  }
  return lemmas;
}

}  // namespace

wordnet::Senses built_in_senses(const Lemmatizer& lemmatizer) {
  return wordnet::Senses(lemmatizer.is_english() ? built_in_tables().senses : Bytes());
}

bool are_antonyms(const Lemmatizer& lemmatizer, std::string_view a, std::string_view b) {
  const wordnet::Senses senses = built_in_senses(lemmatizer);
  for (const std::string& lemma : lemmas_of(lemmatizer, a)) {
    const wordnet::Opposites opposites(senses, lemma);
    for (const std::string& other : lemmas_of(lemmatizer, b)) {
      if (opposites.contains(other)) return true;
    }
  }
  return false;
}

}  // namespace freshet
