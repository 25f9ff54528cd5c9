#include "operators/names.hpp"

#include <unicode/uchar.h>

#include "operators/language/languages.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {

LetterCase letter_case(std::string_view token) {
  LetterCase found = LetterCase::kSmall;
  for (std::size_t at = 0; at < token.size();) {
    const bool is_first = at == 0;
    const char32_t c = next_code_point(token, at);
    if ((c >= 'a' && c <= 'z') || u_isupper(static_cast<UChar32>(c)) == 0) continue;
    if (!is_first) return LetterCase::kCapitals;
    found = LetterCase::kInitial;
  }
  return found;
}

bool capitals_mark_names(std::string_view language) {
  return !is_listed(primary_language(language), "de lb gsw als bar nds ksh pdc pfl frr stq");
}

}  // namespace freshet
