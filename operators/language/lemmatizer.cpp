#include "operators/language/lemmatizer.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>

#include "operators/language/english.hpp"
#include "operators/language/languages.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

constexpr std::string_view kCurlyApostrophe = "’";
constexpr std::array<std::string_view, 2> kApostrophes{"'", kCurlyApostrophe};

bool is_number(std::string_view word) {
  for (std::size_t at = 0; at < word.size();) {
    if ((U_GET_GC_MASK(static_cast<UChar32>(next_code_point(word, at))) & U_GC_N_MASK) == 0) return false;
  }
  return true;
}

bool is_one_latin_letter(std::string_view word) {
  std::size_t at = 0;
  const auto first = static_cast<UChar32>(next_code_point(word, at));
  return at == word.size() && uscript_hasScript(first, USCRIPT_LATIN) != 0;
}

bool is_capital(char32_t c) { return c < 0x80 ? c >= 'A' && c <= 'Z' : u_isupper(static_cast<UChar32>(c)) != 0; }

/// As in "US", "AIDS" and "iOS".
bool has_inner_capital(std::string_view written) {
  std::size_t at = 0;
  next_code_point(written, at);
  while (at < written.size()) {
    if (is_capital(next_code_point(written, at))) return true;
  }
  return false;
}

bool starts_with_capital(std::string_view written) {
  std::size_t at = 0;
  return is_capital(next_code_point(written, at));
}

}  // namespace

std::string normal_form(std::string_view word) {
  std::string folded = fold_case(word);
  if (folded.find(kCurlyApostrophe) == std::string::npos) return folded;
  std::string plain;
  for (std::string_view rest = folded; !rest.empty();) {
    const bool curly = rest.starts_with(kCurlyApostrophe);
    plain += curly ? '\'' : rest.front();
    rest.remove_prefix(curly ? kCurlyApostrophe.size() : 1);
  }
  return plain;
}

Blob Lemmatizer::compile(std::string_view language, LemmaMethod method, Bytes morphology,
                         const std::optional<std::vector<std::string>>& stop_words) {
  PackedWriter writer;
  writer.bytes(bytes_of(language));
  writer.bytes(object_bytes(method));
  writer.bytes(object_bytes(!stop_words.has_value()));
  SortedStrings(stop_words ? std::vector<std::string_view>(stop_words->begin(), stop_words->end())
                           : stop_words_of(language))
      .write(writer);
  SortedStrings(elisions_of(language)).write(writer);
  writer.bytes(morphology);
  return std::move(writer).finish();
}

Lemmatizer::Lemmatizer(Bytes compiled) {
  PackedReader reader(compiled);
  language_ = text_of(reader.bytes());
  english_ = language_ == "en";
  method_ = object_of<LemmaMethod>(reader.bytes());
  own_stop_words_ = object_of<bool>(reader.bytes());
  stop_words_ = StringTable(reader);
  elisions_ = StringTable(reader);
  morphology_ = Morphology(reader.bytes());
}

std::string_view Lemmatizer::bare(std::string_view written) const {
  for (const std::string_view apostrophe : kApostrophes) {
    const std::size_t first = written.find(apostrophe);
    if (first == std::string_view::npos) continue;
    if (elisions_.contains(fold_case(written.substr(0, first)))) return written.substr(first + apostrophe.size());
    const std::size_t last = written.rfind(apostrophe);
    const std::string_view ending = written.substr(last + apostrophe.size());
    if (english_ && (ending == "s" || ending == "S")) return written.substr(0, last);
  }
  return written;
}

std::string Lemmatizer::lemma(std::string_view written) const {
  written = bare(written);
  if (is_number(written)) return {};
  std::string word = normal_form(written);
  if (word.empty() || is_one_latin_letter(word) || (english_ && english::is_ordinal_or_contraction(word))) return {};
  // A user's list means what it says, but the built-in one must not take "US" for "us".
  if (stop_words_.contains(word)) return english_ && own_stop_words_ && has_inner_capital(written) ? word : "";
  word = reduce(std::move(word), written);
  // A stem may spell a stop word by chance: that of the Italian "pera" is "per".
  return !stems() && stop_words_.contains(word) ? "" : word;
}

std::string Lemmatizer::term(std::string_view written) const {
  const std::string word = normal_form(bare(written));
  return word.empty() ? std::string(written) : word;
}

std::string Lemmatizer::reduce(std::string word, std::string_view written) const {
  switch (method_) {
    case LemmaMethod::kWordNet: {
      if (has_inner_capital(written)) break;
      if (starts_with_capital(written) && morphology_.entry(word).has(Morphology::Entry::kName)) break;
      std::string base = english::base_form(morphology_, word);
      return base == word ? base : english::base_form(morphology_, base);
    }
    case LemmaMethod::kSnowball: {
      std::string stemmed = english_ && has_inner_capital(written) ? "" : stem(language_, word);
      return stemmed.empty() ? word : stemmed;
    }
    case LemmaMethod::kTable: {
      const auto rows = morphology_.lemmas_of(word);
      return rows.empty() ? word : std::string(morphology_.word(rows.front().lemma));
    }
    case LemmaMethod::kNone:
      break;
  }
  return word;
}

std::set<std::string> Lemmatizer::possible_lemmas(std::string_view written) const {
  const std::string word = normal_form(bare(written));
  std::set<std::string> lemmas{word};
  if (has_english_morphology()) {
    for (auto& reading : english::readings(morphology_, word)) lemmas.insert(std::move(reading.lemma));
  } else {
    for (const auto& row : morphology_.lemmas_of(word)) lemmas.emplace(morphology_.word(row.lemma));
  }
  return lemmas;
}

bool Lemmatizer::is_content_word(std::string_view lemma) const {
  const Morphology::Entry entry = morphology_.entry(lemma);
  return !knows_parts_of_speech() || !entry.has(Morphology::Entry::kFunctionWord) ||
         std::ranges::max(entry.weights) > 0;
}

bool Lemmatizer::can_be(std::string_view lemma, PartOfSpeech pos) const {
  if (method_ != LemmaMethod::kNone) return morphology_.entry(lemma).weight(pos) > 0;
  return std::ranges::count(english::readings(morphology_, lemma), pos, &english::Reading::pos) > 0;
}

}  // namespace freshet
