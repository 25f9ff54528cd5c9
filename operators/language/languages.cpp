#include "operators/language/languages.hpp"

#include <fmt/format.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>

#include "freshet/errors.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

std::string code_of_english_name(std::string_view name) {
  for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
    icu::UnicodeString display;
    std::string text;
    icu::Locale(*code).getDisplayLanguage(icu::Locale::getEnglish(), display).toUTF8String(text);
    if (to_lower(text) == name) return *code;
  }
  throw UsageError(fmt::format("'{}' is not a language; give a code such as en, it or de", name));
}

}  // namespace

std::string primary_language(std::string_view code) {
  std::string language = to_lower(code.substr(0, code.find_first_of("-_")));
  if (is_listed(language, "simple nostalgia test test2")) return "en";
  if (language.size() < 2 || language.size() > 3) language = code_of_english_name(language);
  // Snowball knows "ita" and "ger" too. The others stay, since Wikipedia's "als" is not the standard's.
  if (language.size() == 3 && has_stemmer(language)) {
    language = icu::Locale::createCanonical(language.c_str()).getLanguage();
  }
  return language == "nb" || language == "nn" ? "no" : language;
}

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool is_one_token(std::string_view entry) {
  return std::ranges::all_of(
      entry, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '\'' || c == '+' || c == '#'; });
}

}  // namespace freshet
