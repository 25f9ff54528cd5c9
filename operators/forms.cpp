#include "operators/forms.hpp"

#include "operators/language/lemmatizer.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {

FormClass class_of(std::string_view form, const Lemmatizer& lemmatizer, std::uint32_t slots,
                   const std::function<WordId(std::string_view)>& id_of) {
  if (is_gap_form(form)) return FormClass::of_gap(form[0] == kBreakMark);
  const std::string token = to_nfc(form);
  const std::string lemma = lemmatizer.lemma(token);
  if (lemma.empty()) return FormClass::of_minor(id_of(minor_key(lemmatizer.term(token))));
  return FormClass::of_content(id_of(lemma), IndexVector::of(lemma, slots));
}

std::span<FormId> decode_forms(Bytes encoded, std::span<FormId> forms) {
  // The lengths of varints cannot be predicted, so each byte is stored as if it were the last of one.
  FormId* out = forms.data();
  std::uint32_t value = 0;
  std::uint32_t shift = 0;
  for (const std::byte byte : encoded) {
    const std::uint32_t goes_on = static_cast<std::uint32_t>(byte) >> 7;
    value |= (static_cast<std::uint32_t>(byte) & 0x7F) << shift;
    *out = FormId{value - 1};
    out += 1 - goes_on;
    value &= -goes_on;
    shift = (shift + 7) & -goes_on;
  }
  return {forms.data(), out};
}

}  // namespace freshet
