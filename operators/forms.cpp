#include "operators/forms.hpp"

#include "operators/language/lemmatizer.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {

std::string word_key_of(std::string_view form, const Lemmatizer& lemmatizer) {
  if (is_gap_form(form)) return {};
  const std::string token = to_nfc(form);
  std::string lemma = lemmatizer.lemma(token);
  return lemma.empty() ? stop_word_key(lemmatizer.term(token)) : lemma;
}

FormClass class_of(std::string_view form, std::string_view word_key, WordId word, std::uint32_t slots) {
  if (word_key.empty()) return FormClass::of_gap(form[0] == kBreakMark);
  if (word_key[0] == kStopWordMark) return FormClass::of_stop_word(word);
  return FormClass::of_content(word, IndexVector::of(word_key, slots));
}

}  // namespace freshet
