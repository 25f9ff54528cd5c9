// LibreOffice's thesauri, in the format of MyThes: the name of an encoding, and then entries. An entry is a line
// "word|2", and that many meanings such as "(noun)|synonym|another (generic term)".

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>

#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::lexicons {
namespace {

/// What a meaning's label, or the notes in brackets beside a term, say of it. A later one overrules an earlier.
enum class Relation { kSynonym, kRelated, kUnwanted };

// The format fixes no notes. These are parts of those that Debian's thesauri use, in small letters.
constexpr std::string_view kRelatedNotes[] = {"generic term", "similar term", "related term",
                                              "oberbegriff",  "nadrzędne",    "сходный",
                                              "связанный",    "nadpomenka",   "kategória"};
constexpr std::string_view kNarrowerNotes[] = {"unterbegriff", "podrzędne", "podpomenka"};
constexpr std::string_view kOppositeNotes[] = {
    "antonym", "antonim", "antònim", "antónim", "ant\u00EF\u00BF\u00BDnim", "антоним", "антонім", "protipomenka"};
constexpr std::string_view kOffensiveNotes[] = {"vulg",   "wulg",  "derb",  "abwertend",
                                                "obraźl", "бранн", "pejor", "péjor"};

struct ThesaurusTerm {
  std::string text;
  Relation relation = Relation::kSynonym;
  bool is_marked = false;  ///< As colloquial, dated, regional or technical, say.
};

Relation relation_of(std::string_view notes) {
  if (notes.empty()) return Relation::kSynonym;
  const std::string lower = to_lower(notes);
  const auto noted = [&](std::string_view note) { return lower.find(note) != kNowhere; };
  using std::ranges::any_of;
  if (any_of(kNarrowerNotes, noted) || any_of(kOppositeNotes, noted) || any_of(kOffensiveNotes, noted)) {
    return Relation::kUnwanted;
  }
  return any_of(kRelatedNotes, noted) ? Relation::kRelated : Relation::kSynonym;
}

/// "Schuh(e) (Oberbegriff)" is the related term "Schuh".
ThesaurusTerm parse_term(std::string_view field) {
  std::string text;
  std::string notes;
  unsigned depth = 0;
  for (const char c : field) {
    if (c == '(' || c == '[') ++depth;
    if (depth > 0) {
      notes += c;
    } else if (c != ' ' || !text.ends_with(' ')) {
      text += c;
    }
    if ((c == ')' || c == ']') && depth > 0) --depth;
  }
  // An affix or a pattern, such as "selbst...", is no word.
  if (text.find("...") != kNowhere) text.clear();
  const Relation relation = relation_of(notes);
  return {std::string(trim(text)), relation, std::ranges::count(notes, '(') > (relation == Relation::kRelated ? 1 : 0)};
}

/// How many meanings follow, if the line opens an entry.
std::optional<std::size_t> meaning_count(std::string_view line) {
  const std::size_t bar = line.rfind('|');
  return bar == kNowhere ? std::nullopt : to_number<std::size_t>(trim(line.substr(bar + 1)));
}

/// A head word and the terms of its meanings so far.
class Entry {
 public:
  explicit Entry(std::string_view line) : head_(to_lower(parse_term(take_until(line, "|")).text)), words_{head_} {}

  void add_meaning(std::string_view line) {
    const Relation label = parse_term(take_until(line, "|")).relation;
    std::vector<ThesaurusTerm> terms;
    while (!line.empty()) {
      ThesaurusTerm term = parse_term(take_until(line, "|"));
      term.relation = std::max(term.relation, label);
      if (to_lower(term.text) == head_) {
        if (term.relation == Relation::kUnwanted) return;  // Only as an insult does the head mean this.
        words_.front() = std::move(term.text);  // Heads are in small letters, but terms are as they are written.
      } else if (!term.text.empty()) {
        terms.push_back(std::move(term));
      }
    }
    ++meanings_;
    add_group(terms, Relation::kSynonym);
    add_group(terms, Relation::kRelated);
  }

  void hand_to(const WordListVisitor& visit) const {
    if (!head_.empty()) visit({words_, ties_});
  }

 private:
  /// As in WordNet's graph, a large group pulls harder than a small one, but each of its words less. The
  /// first meanings are as a rule the common ones.
  void add_group(std::span<const ThesaurusTerm> terms, Relation relation) {
    constexpr float kMarkedWeight = 0.25F;
    const auto size = static_cast<float>(std::ranges::count(terms, relation, &ThesaurusTerm::relation));
    const float weight = 1 / (std::sqrt(size) * meanings_);
    for (const ThesaurusTerm& term : terms) {
      if (term.relation != relation) continue;
      words_.push_back(term.text);
      ties_.push_back({(term.is_marked ? kMarkedWeight : 1) * weight, relation == Relation::kSynonym});
    }
  }

  std::string head_;
  float meanings_ = 0;
  std::vector<std::string> words_;
  std::vector<Tie> ties_;
};

/// Null unless the line names an encoding.
icu::LocalUConverterPointer converter_for(std::string_view line) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string name(trim(line));
  const bool is_name = !name.empty() && name.find_first_of(" \t,;|") == kNowhere;
  return icu::LocalUConverterPointer(is_name ? ucnv_open(name.c_str(), &status) : nullptr);
}

/// The next line that is not blank, in UTF-8.
std::optional<std::string> next_line(LineReader& lines, UConverter* converter) {
  std::optional<std::string_view> line = lines.next_unchecked();
  while (line && trim(*line).empty()) line = lines.next_unchecked();
  // An editor that saves the file as UTF-8 leaves the first line as it was, and other encodings seldom pass for it.
  if (!line || is_utf8(*line)) return std::optional<std::string>(line);
  if (ucnv_getType(converter) == UCNV_UTF8) lines.fail("the line is not UTF-8, as line 1 says it is");
  UErrorCode status = U_ZERO_ERROR;
  std::string text;
  return icu::UnicodeString(line->data(), static_cast<std::int32_t>(line->size()), converter, status)
      .toUTF8String(text);
}

}  // namespace

ThesaurusFile thesaurus_file(std::string_view sample) {
  const auto take_line = [&] {
    const std::string_view line = sample.substr(0, sample.find_first_of("\r\n"));
    sample.remove_prefix(kSpaces.skip(sample, line.size()));
    return line;
  };
  if (converter_for(take_line()).isNull() != 0) return ThesaurusFile::kNone;
  const std::string_view second = take_line();
  if (meaning_count(second)) return ThesaurusFile::kData;
  return to_number<std::size_t>(trim(second)) && meaning_count(take_line()) ? ThesaurusFile::kIndex
                                                                            : ThesaurusFile::kNone;
}

void read_thesaurus(LineReader& lines, const WordListVisitor& visit) {
  const icu::LocalUConverterPointer converter = converter_for(lines.next_unchecked().value_or(""));
  while (const auto opening = next_line(lines, converter.getAlias())) {
    const std::optional<std::size_t> meanings = meaning_count(*opening);
    if (!meanings) lines.fail("an entry of a thesaurus starts with a word, '|' and the number of its meanings");
    Entry entry(*opening);
    for (std::size_t read = 0; read < *meanings; ++read) {
      const auto meaning = next_line(lines, converter.getAlias());
      if (!meaning) lines.fail(fmt::format("the file ends after {} of an entry's {} meanings", read, *meanings));
      entry.add_meaning(*meaning);
    }
    entry.hand_to(visit);
  }
}

}  // namespace freshet::lexicons
