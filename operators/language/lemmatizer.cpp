#include "operators/language/lemmatizer.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>

#include "operators/language/english.hpp"
#include "operators/language/languages.hpp"
#include "operators/text/tokenizer.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

/// Such as "1984", "3.14" and "1,000".
bool is_number(std::string_view word) {
  for (std::size_t at = 0; at < word.size();) {
    const auto c = static_cast<UChar32>(next_code_point(word, at));
    if ((U_GET_GC_MASK(c) & U_GC_N_MASK) == 0 && c != '.' && c != ',') return false;
  }
  return true;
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

/// Such as "e.g.", "d.h." and "т.д.", which stand for function words in every language.
bool is_small_abbreviation(std::string_view written) {
  std::size_t at = 0;
  return u_islower(static_cast<UChar32>(next_code_point(written, at))) != 0 && is_abbreviation(written) &&
         !has_inner_capital(written);
}

void write_normal_forms(std::span<const std::string> words, const Orthography& orthography, PackedWriter& writer) {
  std::vector<std::string> keys;
  for (const std::string& word : words) keys.push_back(orthography.normal_form(word));
  SortedStrings({keys.begin(), keys.end()}).write(writer);
}

}  // namespace

std::string normal_form(std::string_view word) {
  static const Orthography kAnyLanguage;
  return kAnyLanguage.normal_form(word);
}

Blob Lemmatizer::compile(std::string_view language, LemmaMethod method, Bytes morphology,
                         const std::optional<std::vector<std::string>>& stop_words) {
  const Orthography orthography(language);
  PackedWriter writer;
  writer.bytes(bytes_of(language));
  writer.bytes(object_bytes(method));
  writer.bytes(object_bytes(!stop_words.has_value()));
  write_normal_forms(stop_words ? *stop_words : stop_words_of(language), orthography, writer);
  write_normal_forms(elisions_of(language), orthography, writer);
  writer.bytes(morphology);
  orthography.write(writer);
  return std::move(writer).finish();
}

Lemmatizer::Lemmatizer(Bytes compiled, Resolver resolve) {
  PackedReader reader(compiled);
  language_ = text_of(reader.bytes());
  english_ = language_ == "en";
  method_ = object_of<LemmaMethod>(reader.bytes());
  own_stop_words_ = object_of<bool>(reader.bytes());
  stop_words_ = StringTable(reader);
  elisions_ = StringTable(reader);
  const Bytes morphology = reader.bytes();
  morphology_ = Morphology(resolve == nullptr ? morphology : resolve(morphology));
  orthography_ = Orthography(reader);
}

std::string_view Lemmatizer::bare(std::string_view written) const {
  if (elisions_.size() == 0) return orthography_.without_affixes(written);
  for (const std::string_view apostrophe : {"'", "’"}) {
    const std::size_t at = written.find(apostrophe);
    if (at != std::string_view::npos && elisions_.contains(fold_case(written.substr(0, at)))) {
      written.remove_prefix(at + apostrophe.size());
      break;
    }
  }
  return orthography_.without_affixes(written);
}

std::string Lemmatizer::key_of(std::string_view bare) const {
  std::string word = orthography_.normal_form(bare);
  if (is_abbreviation(bare)) std::erase(word, '.');
  return word;
}

std::string Lemmatizer::lemma(std::string_view written) const {
  written = bare(written);
  if (is_number(written) || is_small_abbreviation(written)) return {};
  std::string word = key_of(written);
  if (word.empty() || orthography_.is_one_letter(word)) return {};
  if (english_ && english::is_ordinal_or_contraction(word)) return {};
  // A user's list means what it says, but the built-in one must not take "US" for "us".
  if (stop_words_.contains(word)) return english_ && own_stop_words_ && has_inner_capital(written) ? word : "";
  word = reduce(std::move(word), written);
  // A stem may spell a stop word by chance: that of the Italian "pera" is "per".
  return !stems() && stop_words_.contains(word) ? "" : word;
}

std::string Lemmatizer::term(std::string_view written) const {
  const std::string word = key_of(bare(written));
  return word.empty() ? std::string(written) : word;
}

std::string Lemmatizer::spelling(std::string_view lemma, std::span<const WrittenForm> forms) const {
  if (forms.empty()) return std::string(lemma);
  if (stems()) return to_nfc(bare(forms[0].text));
  std::map<std::string, std::uint64_t> counts;
  for (const auto& [text, count] : forms) {
    if (orthography_.normal_form(bare(text)) == lemma) counts[orthography_.lower(bare(text))] += count;
  }
  if (counts.empty()) {
    // The corpus has only other forms. If folding leaves them as they are, the lemma is a word too.
    const std::string first = orthography_.lower(bare(forms[0].text));
    return orthography_.normal_form(first) == first ? std::string(lemma) : first;
  }
  return std::ranges::max_element(counts, {},
                                  [](const auto& entry) { return std::pair(entry.second, ~entry.first.size()); })
      ->first;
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
  const std::string word = key_of(bare(written));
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
