#include "operators/title_terms.hpp"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>

#include <array>

#include "operators/language/languages.hpp"
#include "operators/primitives/hash.hpp"
#include "operators/primitives/sort.hpp"
#include "operators/text/tokenizer.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

// The accents of Latin, Greek and Cyrillic. Other scripts' marks are vowels, which no one leaves out.
bool is_loose_accent(char32_t c) { return c >= 0x300 && c <= 0x36F; }

char32_t without_accents(char32_t c) {
  if (c == U'ı') return 'i';
  UErrorCode status = U_ZERO_ERROR;
  std::array<UChar, 8> parts{};
  const UNormalizer2* decomposer = unorm2_getNFDInstance(&status);
  const int length = unorm2_getDecomposition(decomposer, static_cast<UChar32>(c), parts.data(), parts.size(), &status);
  return U_SUCCESS(status) != 0 && length > 1 && is_loose_accent(parts[1]) ? parts[0] : c;
}

bool spells_a_name(char32_t c) {
  if (c == '+' || c == '#') return true;  // C++ and C# are not C.
  return (U_GET_GC_MASK(static_cast<UChar32>(c)) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) != 0 &&
         !is_loose_accent(c);
}

}  // namespace

std::string search_term(const Lemmatizer& lemmatizer, std::string_view token) {
  std::string plain = lemmatizer.term(token);
  std::string lemma = lemmatizer.lemma(plain);
  if (lemma.empty()) return plain;
  // WordNet joins only inflections, and a search for "similarity" should find "similar".
  return lemmatizer.method() == LemmaMethod::kWordNet ? stem("en", lemma) : lemma;
}

std::uint32_t title_term_key(std::string_view term) { return static_cast<std::uint32_t>(hash64(term)); }

std::vector<std::uint32_t> title_terms(const Lemmatizer& lemmatizer, std::string_view title) {
  thread_local Tokenizer tokenizer;
  std::vector<std::uint32_t> keys;
  for (const Token& token : tokenizer.split(title)) {
    keys.push_back(title_term_key(search_term(lemmatizer, token.in(title))));
  }
  sort_distinct(keys);
  return keys;
}

std::string name_key(std::string_view title) {
  std::string folded = fold_case(title);
  std::string key;
  for (std::size_t at = 0; at < folded.size();) {
    const char32_t c = next_code_point(folded, at);
    if (spells_a_name(c)) append_code_point(key, c < 0x80 ? c : without_accents(c));
  }
  return key.empty() ? folded : key;
}

}  // namespace freshet
