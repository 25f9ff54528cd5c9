#include "operators/language/languages.hpp"

#include <fmt/format.h>
#include <libstemmer.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <new>

#include "freshet/errors.hpp"
#include "operators/language/orthography.hpp"
#include "operators/text/tokenizer.hpp"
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

using Stemmer = std::unique_ptr<sb_stemmer, decltype([](sb_stemmer* stemmer) { sb_stemmer_delete(stemmer); })>;

Stemmer new_stemmer(std::string_view language) {
  return Stemmer(sb_stemmer_new(std::string(language).c_str(), "UTF_8"));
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
  const auto is_plain = [](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || c == '\'' || c == '+' || c == '#';
  };
  if (std::ranges::all_of(entry, is_plain)) return true;
  Tokenizer tokenizer;
  const std::span<const Token> tokens = tokenizer.split(entry);
  return tokens.size() == 1 && tokens[0].length == entry.size();
}

std::string phrase_key(const Orthography& orthography, std::string_view entry) {
  thread_local Tokenizer tokenizer;
  std::string key;
  for (const Token& token : tokenizer.split(entry)) {
    key.append(key.empty() ? "" : " ").append(orthography.normal_form(token.in(entry)));
  }
  return key;
}

bool has_stemmer(std::string_view language) { return new_stemmer(language) != nullptr; }

std::string stem(std::string_view language, std::string_view word) {
  // A stemmer works in a buffer of its own, so each thread keeps the one that it used last.
  thread_local std::string last_language;
  thread_local Stemmer stemmer;
  if (!stemmer || last_language != language) {
    stemmer = new_stemmer(language);
    last_language = language;
    if (!stemmer) throw Error(fmt::format("this build of libstemmer has no stemmer for '{}'", language));
  }
  const sb_symbol* result =
      sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (result == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(sb_stemmer_length(stemmer.get()))};
}

}  // namespace freshet
