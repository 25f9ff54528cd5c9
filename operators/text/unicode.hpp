#pragma once

#include <unicode/utf8.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace freshet {

// ICU's operations on UTF-8, the commonest behind a fast path for ASCII.

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// Whether there is nothing but white space.
bool is_blank(std::string_view text);
bool starts_with_capital(std::string_view text);

std::string to_nfc(std::string_view text);
std::string to_nfd(std::string_view text);
/// NFKC with case folding: the form in which words are compared.
std::string fold_case(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
/// With the first letter a capital, and the rest as it is.
std::string capitalize(std::string_view text);
/// Whether "I" and "İ" are the capitals of "ı" and "i" in the language with this code.
bool has_dotless_i(std::string_view language);

/// Reads the code point at `at` and moves past it. A malformed sequence reads as U+FFFD.
inline char32_t next_code_point(std::string_view text, std::size_t& at) {
  UChar32 c = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT_OR_FFFD(bytes, at, text.size(), c);
  return static_cast<char32_t>(c);
}

void append_code_point(std::string& text, char32_t c);

}  // namespace freshet
