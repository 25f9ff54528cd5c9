#include "operators/names.hpp"

#include <unicode/uchar.h>

#include "operators/language/languages.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {

LetterCase letter_case(std::string_view token) {
  std::size_t at = 0;
  const auto next_is_capital = [&] { return u_isupper(static_cast<UChar32>(next_code_point(token, at))) != 0; };
  if (token.empty() || !next_is_capital()) return LetterCase::kSmall;
  while (at < token.size()) {
    if (next_is_capital()) return LetterCase::kCapitals;
  }
  return LetterCase::kInitial;
}

bool capitals_mark_names(std::string_view language) {
  return !is_listed(primary_language(language), "de lb gsw als bar nds ksh pdc pfl frr stq");
}

}  // namespace freshet
