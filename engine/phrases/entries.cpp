#include "engine/phrases/entries.hpp"

#include "engine/reader/occurrences.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {

std::uint64_t changed_occurrences(const Reader& reader, const PhraseEntry& entry) {
  const WordCounts rarest = reader.vocabulary.counts(entry.phrase[entry.facts.rarest].word);
  return rarest.count == 0 ? entry.facts.count : rarest.turnover - entry.facts.turnover;
}

bool still_occurs(const Reader& reader, const PhraseEntry& entry) {
  const Vocabulary& vocabulary = reader.vocabulary;
  const std::uint64_t least = reader.settings.min_count;
  const auto is_gone = [&](PhraseToken token) { return token.is_content && !vocabulary.has_vector(token.word); };
  if (std::ranges::any_of(entry.phrase, is_gone)) return false;
  if (changed_occurrences(reader, entry) <= entry.facts.count - least) return true;
  if (entry.facts.kind == PhraseEntry::Kind::kPhrase) {
    return sample_occurrences(reader, entry.phrase, {least}, [](const Occurrence&) {}) >= least;
  }
  std::uint64_t count = 0;
  for (const WrittenForm& form : vocabulary.written_forms(entry.phrase[0].word)) {
    if (has_capital(form.text) == (entry.facts.kind == PhraseEntry::Kind::kName)) count += form.count;
  }
  return count >= least;
}

std::vector<WordId> pieces_of(const Reader& reader, const PhraseEntry& entry) {
  std::vector<WordId> pieces;
  for (const Term term : terms_in(entry.phrase)) {
    if (reader.vocabulary.count(term.word) < 2 * std::uint64_t{entry.facts.count}) pieces.push_back(term.word);
  }
  return pieces;
}

std::string in_usual_case(const Vocabulary& vocabulary, WordId word, const std::string& displayed) {
  const Lemmatizer& lemmatizer = vocabulary.lemmatizer();
  const std::string lower = lemmatizer.orthography().lower(displayed);
  // "Meanwhile" owes its capital to the sentences that it opens, and "Lake" to longer names.
  constexpr float kLeastShareOfName = 0.8F;
  const Morphology::Entry entry = lemmatizer.morphology().entry(vocabulary.lemma(word));
  const bool is_listed = std::ranges::max(entry.weights) > 0;
  if (entry.weight(PartOfSpeech::kAdverb) > 0 || (is_listed && vocabulary.capital_share(word) < kLeastShareOfName)) {
    return displayed;
  }
  for (const WrittenForm& form : vocabulary.written_forms(word)) {
    if (lemmatizer.orthography().lower(form.text) == lower) return to_nfc(form.text);
  }
  return displayed;
}

std::string label_of(const Reader& reader, const PhraseEntry& entry) {
  if (entry.facts.kind == PhraseEntry::Kind::kCommonWord) return reader.vocabulary.display(entry.phrase[0].word);
  std::string label = entry.text;
  std::ranges::replace(label, ' ', '_');
  return label;
}

std::string display(const Reader& reader, const PhraseEntry& entry) {
  if (entry.facts.kind != PhraseEntry::Kind::kCommonWord) return entry.text;
  const std::string word = reader.vocabulary.display(entry.phrase[0].word);
  if (!has_capital(word)) return word;
  return entry.text.empty() ? reader.vocabulary.lemmatizer().orthography().lower(word) : entry.text;
}

std::vector<PhraseEntry> offered_entries(const Reader& reader) {
  std::vector<PhraseEntry> entries;
  for (std::size_t id = 0; id < reader.phrases.size(); ++id) {
    PhraseEntry entry = reader.phrases[id];
    if (!reader.blocked().bars(entry.phrase) && still_occurs(reader, entry)) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace freshet
