#include "engine/substitution/request.hpp"

#include <algorithm>

#include "engine/language/built_in.hpp"
#include "engine/phrases/entries.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

/// Content words in a corpus that has the forms of all common words.
constexpr std::uint64_t kLargeCorpus = 1'000'000;
/// A word is rare if a corpus has it less than once in kRareOneIn content words, or less than kLeastUses times in all.
constexpr std::uint64_t kRareOneIn = 4'000'000;
constexpr std::uint64_t kLeastUses = 2;
/// A word may stand in for a name if this share of its occurrences has a capital.
constexpr float kNameShare = 0.7F;

Lexeme lexeme_in(const Lemmatizer& lemmatizer, const Sentence& sentence, const SubstituteQuery& query, bool is_name) {
  // "Burns" and "Reading" are no forms of anything.
  if (is_name) return {normal_form(lemmatizer.bare(sentence.target)), std::nullopt};
  const auto phrase =
      query.lemma.empty() ? phrase_lexeme(lemmatizer, built_in_senses(lemmatizer), sentence.target) : std::nullopt;
  if (phrase && (!query.pos || query.pos == phrase->pos)) return *phrase;
  // The phrases that no dictionary has are nearly all terms.
  if (query.lemma.empty() && !query.pos && is_phrase(sentence.target))
    return {normal_form(sentence.target), PartOfSpeech::kNoun};
  return guess_lexeme(lemmatizer, sentence, {normal_form(query.lemma), query.pos});
}

bool is_in_list(const Reader& reader, std::string_view lemma) {
  return std::ranges::any_of(
      reader.lexicons, [&](const OpenLexicon& lexicon) { return lexicon.senses.empty() && lexicon.graph.find(lemma); });
}

}  // namespace

Request::Request(const Reader& store, const MarkedText& marked, const SubstituteQuery& query)
    : reader(store),
      lemmatizer(store.vocabulary.lemmatizer()),
      dictionary(built_in_senses(lemmatizer)),
      context(read_context(marked)),
      is_name(query.pos.value_or(PartOfSpeech::kNoun) == PartOfSpeech::kNoun && marks_name(store, context)),
      has_senses(!is_name &&
                 std::ranges::any_of(store.lexicons, [](const auto& each) { return !each.senses.empty(); })),
      lexeme(lexeme_in(lemmatizer, context.sentence, query, is_name)),
      counter(store),
      exclusions_(lemmatizer, dictionary, context.sentence, lexeme, store.blocked_texts()),
      inflect_(lemmatizer, context.sentence, lexeme,
               {.count =
                    [this](std::string_view text) {
                      return is_phrase(text) ? static_cast<std::uint64_t>(counter.count_phrase(text))
                                             : reader.vocabulary.count_as_written(text);
                    },
                .is_large = store.vocabulary.tokens() >= kLargeCorpus}),
      target_is_rare_(is_rare(lexeme.lemma)) {}

void Request::for_each(std::size_t count, const std::function<void(std::size_t)>& task) const {
  constexpr std::size_t kPieces = 16;
  reader.for_each(count, count / kPieces + 1, std::cref(task));
}

std::optional<WordId> Request::word_of(std::string_view lemma) const {
  return is_phrase(lemma) ? std::nullopt : find_lemma(reader.vocabulary, lemma);
}

std::uint64_t Request::count_of(std::string_view lemma) const {
  const auto word = word_of(lemma);
  return word ? reader.vocabulary.count(*word) : reader.vocabulary.count_as_written(lemma);
}

std::optional<std::string> Request::form_of(std::string_view lemma) const {
  auto form = is_offered(lemma) ? inflect_(lemma) : std::nullopt;
  return form ? std::optional(with_own_capitals(*std::move(form), lemma)) : std::nullopt;
}

bool Request::offers(const PhraseEntry& entry) const {
  return entry.facts.kind == PhraseEntry::Kind::kPhrase &&
         reader.vocabulary.is_written_as_name(entry.text) == is_name &&
         hash_of(entry.phrase) != hash_of(reader.vocabulary.phrase(context.sentence.target)) &&
         !exclusions_.contains(normal_form(entry.text)) && still_occurs(reader, entry);
}

bool Request::is_offered(std::string_view lemma) const {
  if (is_name) {
    const auto word = word_of(lemma);
    if (!word || reader.vocabulary.capital_share(*word) < kNameShare) return false;
  } else if (!target_is_rare_ && is_rare(lemma) && !is_in_list(reader, lemma)) {
    return false;
  }
  if (exclusions_.contains(lemma)) return false;
  return !reader.vocabulary.is_removed_lemma(lemmatizer.lemma(lemma));
}

/// Neither WordNet's tagged texts nor the corpus show it to be in use.
bool Request::is_rare(std::string_view lemma) const {
  if (times_tagged(dictionary, lemma, lexeme.pos) > 0) return false;
  const std::uint64_t least = std::max(kLeastUses, reader.vocabulary.tokens() / kRareOneIn);
  return std::ranges::any_of(words_of_phrase(lemma), [&](std::string_view word) { return count_of(word) < least; });
}

/// Gives a name, a word that the dictionary lacks, or one like "German" the capitals that the corpus mostly writes it
/// with.
std::string Request::with_own_capitals(std::string word, std::string_view lemma) const {
  constexpr float kNearlyAlways = 0.95F;
  const auto id = word_of(lemma);
  if (!id) return word;
  if (!is_name && dictionary.find(lemma)) {
    // A small corpus may have "bush" only as a name, and any corpus has some adverbs only at the start of sentences.
    const bool corpus_tells = reader.vocabulary.tokens() >= kLargeCorpus && lexeme.pos != PartOfSpeech::kAdverb;
    if (!corpus_tells || reader.vocabulary.capital_share(*id) < kNearlyAlways) return word;
  }
  const std::string lower = to_lower(word);
  for (const WrittenForm& form : reader.vocabulary.written_forms(*id)) {
    const std::string_view usual = lemmatizer.bare(form.text);
    if (to_lower(usual) == lower) return has_capital(usual) ? std::string(usual) : word;
  }
  return word;
}

}  // namespace freshet::substitution
