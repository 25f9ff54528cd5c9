// What tells a name from a word that is spelt the same.
#pragma once

#include <string_view>

namespace freshet {

enum class LetterCase {
  kSmall,    ///< It starts with no capital, as every word of a script without capitals does.
  kInitial,  ///< "Turkey", which may only be opening a sentence.
  kCapitals  ///< "TURKEY" or "McCoy".
};

LetterCase letter_case(std::string_view token);

/// False where every noun has one, as in German.
bool capitals_mark_names(std::string_view language);

}  // namespace freshet
