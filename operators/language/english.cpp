#include "operators/language/english.hpp"

#include <algorithm>
#include <array>

#include "operators/language/languages.hpp"

namespace freshet::english {
namespace {

using enum PartOfSpeech;
using Entry = Morphology::Entry;

/// Keeps "building" and "owner", but not "saw" or "years".
constexpr std::uint32_t kOwnFormBonus = 4;

struct SuffixRule {
  PartOfSpeech pos;
  std::string_view suffix;
  std::string_view ending;

  bool fits(std::string_view word) const {
    return word.size() > suffix.size() + 1 && word.back() == suffix.back() && word.ends_with(suffix);
  }
  /// What marks a lemma that is not inflected so.
  Entry::Flag ruled_out_by() const {
    if (!ending.empty() || suffix == "s") return {};
    return suffix == "es" ? Entry::kTakesPlainS : Entry::kDoublesFinal;
  }
};

constexpr SuffixRule kRules[] = {
    {kNoun, "s", ""},        {kNoun, "ses", "s"},     {kNoun, "xes", "x"},      {kNoun, "zes", "z"},
    {kNoun, "ches", "ch"},   {kNoun, "shes", "sh"},   {kNoun, "men", "man"},    {kNoun, "ies", "y"},
    {kVerb, "s", ""},        {kVerb, "ies", "y"},     {kVerb, "es", ""},        {kVerb, "ed", "e"},
    {kVerb, "ed", ""},       {kVerb, "ing", "e"},     {kVerb, "ing", ""},       {kAdjective, "er", ""},
    {kAdjective, "est", ""}, {kAdjective, "er", "e"}, {kAdjective, "est", "e"},
};

// clang-format off
constexpr std::string_view kWordClasses[] = {
    "a an the my your his her its our their this these those some any no",
    "i he she we they who",
    "it him them me us you",
    "am is are was were be been being",
    "have has had",
    "can could may might must shall should will would do does did not",
    "very so too more most",
    "and or but",
    "that what how whether",
    "to", "of", "in", "on", "at", "for", "with", "from", "by", "into", "about", "as", "up", "out", "off", "down", "over"};
// clang-format on

/// The lemmas that the word may inflect in one part of speech: those listed for it, or else those of the rules.
void add_inflected_readings(const Morphology& morphology, std::string_view word, Entry entry, PartOfSpeech pos,
                            std::vector<Reading>& found) {
  const auto offer = [&](std::string lemma, Entry::Flag ruled_out_by = {}) {
    const Entry base = morphology.entry(lemma);
    const std::uint32_t weight = base.weight(pos);
    if (weight > 0 && lemma != word && !base.has(ruled_out_by)) found.push_back({std::move(lemma), pos, weight});
  };
  bool listed = false;
  if (entry.has(Entry::kListedForm)) {
    for (const auto& row : morphology.lemmas_of(word)) {
      if (row.pos() != pos) continue;
      listed = true;
      offer(std::string(morphology.word(row.lemma)));
    }
  }
  if (listed || entry.has(Entry::kFunctionWord)) return;  // "his" is no plural of "hi".
  for (const SuffixRule& rule : kRules) {
    if (rule.pos == pos && rule.fits(word)) {
      offer(std::string(word.substr(0, word.size() - rule.suffix.size())).append(rule.ending), rule.ruled_out_by());
    }
  }
}

}  // namespace

std::vector<Reading> readings(const Morphology& morphology, std::string_view word) {
  const Entry entry = morphology.entry(word);
  std::vector<Reading> found;
  for (const PartOfSpeech pos : kPartsOfSpeech) {
    const auto first = std::ssize(found);
    if (entry.weight(pos) > 0) found.push_back({std::string(word), pos, entry.weight(pos)});
    add_inflected_readings(morphology, word, entry, pos, found);
    std::ranges::sort(found.begin() + first, found.end(), {}, &Reading::lemma);
  }
  return found;
}

std::string base_form(const Morphology& morphology, std::string_view word) {
  const auto fits = [&](const SuffixRule& rule) { return rule.fits(word); };
  if (std::ranges::none_of(kRules, fits) && !morphology.entry(word).has(Entry::kListedForm)) return std::string(word);
  const auto is_function_word = [&](std::string_view w) { return morphology.entry(w).has(Entry::kFunctionWord); };
  const std::vector<Reading> all = readings(morphology, word);
  std::string_view best = word;
  std::uint32_t best_score = 0;
  for (const Reading& reading : all) {
    std::uint32_t score = 0;
    for (const Reading& other : all) score += other.lemma == reading.lemma ? other.weight : 0;
    if (reading.lemma == word) score *= kOwnFormBonus;
    // "beings" and "cans" must not become stop words.
    if (score <= best_score || (reading.lemma != word && is_function_word(reading.lemma) && !is_function_word(word))) {
      continue;
    }
    best = reading.lemma;
    best_score = score;
  }
  return std::string(best);
}

Entry::Flag spelling_flags(std::string_view lemma) {
  constexpr std::string_view kVowels = "aeiouy";
  const bool takes_es = std::string_view("hiosxz").find(lemma.back()) != std::string_view::npos;
  const bool one_short_syllable = lemma.find_first_of(kVowels) + 2 == lemma.size() &&
                                  std::string_view("bdgklmnprt").find(lemma.back()) != std::string_view::npos;
  return static_cast<Entry::Flag>((takes_es ? 0 : Entry::kTakesPlainS) |
                                  (one_short_syllable ? Entry::kDoublesFinal : 0));
}

bool is_ordinal_or_contraction(std::string_view word) {
  constexpr std::array<std::string_view, 4> kOrdinals{"st", "nd", "rd", "th"};
  constexpr std::array<std::string_view, 6> kContractions{"n't", "'ll", "'re", "'ve", "'d", "'m"};
  const std::size_t digits = std::min(word.find_first_not_of("0123456789,"), word.size());
  if (digits > 0 && std::ranges::count(kOrdinals, word.substr(digits)) > 0) return true;
  return std::ranges::count(word, '\'') > 0 &&
         std::ranges::any_of(kContractions, [&](std::string_view ending) { return word.ends_with(ending); });
}

std::uint32_t word_class(std::string_view word) {
  if (word.empty()) return 1;
  const auto* found = std::ranges::find_if(kWordClasses, [&](std::string_view list) { return is_listed(word, list); });
  return 2U << (found - kWordClasses);
}

}  // namespace freshet::english
