#include "operators/text/unicode.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <cstring>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"

namespace freshet {
namespace {

/// Runs one of ICU's functions from UTF-8 to UTF-8.
template <class Conversion>
std::string convert(std::string_view text, Conversion conversion) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  conversion(icu::StringPiece(text), sink, status);
  if (U_FAILURE(status)) throw Error(std::string("ICU failed: ") + u_errorName(status));
  return result;
}

std::string normalize(std::string_view text, const icu::Normalizer2* (*instance)(UErrorCode&)) {
  return convert(text, [&](icu::StringPiece piece, icu::ByteSink& sink, UErrorCode& status) {
    if (const auto* normalizer = instance(status)) normalizer->normalizeUTF8(0, piece, sink, nullptr, status);
  });
}

std::string ascii_lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

}  // namespace

bool is_ascii(std::string_view text) {
  constexpr std::uint64_t kHighBits = 0x8080'8080'8080'8080;
  std::uint64_t seen = 0;
  for (std::uint64_t eight = 0; text.size() >= sizeof eight; text.remove_prefix(sizeof eight)) {
    std::memcpy(&eight, text.data(), sizeof eight);
    seen |= eight;
  }
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return (seen & kHighBits) == 0;
}

bool is_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 c = 0;
  for (std::size_t at = 0; at < text.size() && c >= 0;) U8_NEXT(bytes, at, text.size(), c);
  return c >= 0;
}

bool is_blank(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (!u_isUWhiteSpace(static_cast<UChar32>(next_code_point(text, at)))) return false;
  }
  return true;
}

bool starts_with_capital(std::string_view text) {
  std::size_t at = 0;
  return !text.empty() && u_isupper(static_cast<UChar32>(next_code_point(text, at))) != 0;
}

std::string to_nfc(std::string_view text) {
  return is_ascii(text) ? std::string(text) : normalize(text, icu::Normalizer2::getNFCInstance);
}

std::string to_nfd(std::string_view text) { return normalize(text, icu::Normalizer2::getNFDInstance); }

std::string fold_case(std::string_view text) {
  return is_ascii(text) ? ascii_lower(text) : normalize(text, icu::Normalizer2::getNFKCCasefoldInstance);
}

std::string to_lower(std::string_view text) {
  if (is_ascii(text)) return ascii_lower(text);
  return convert(text, [](icu::StringPiece piece, icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower("", 0, piece, sink, nullptr, status);
  });
}

std::string to_upper(std::string_view text) {
  return convert(text, [](icu::StringPiece piece, icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToUpper("", 0, piece, sink, nullptr, status);
  });
}

std::string capitalize(std::string_view text) {
  std::string result;
  std::size_t at = 0;
  if (!text.empty()) {
    append_code_point(result, static_cast<char32_t>(u_totitle(static_cast<UChar32>(next_code_point(text, at)))));
  }
  return result.append(text.substr(at));
}

bool has_dotless_i(std::string_view language) {
  constexpr std::string_view kLanguages[] = {"az", "crh", "gag", "kaa", "kiu", "lzz", "tr"};
  return is_one_of(language.substr(0, language.find('-')), kLanguages);
}

void append_code_point(std::string& text, char32_t c) {
  char encoded[U8_MAX_LENGTH];
  std::size_t size = 0;
  U8_APPEND_UNSAFE(encoded, size, c);
  text.append(encoded, size);
}

}  // namespace freshet
