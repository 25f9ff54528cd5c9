#include "engine/substitution/request.hpp"

#include <algorithm>

#include "engine/language/built_in.hpp"
#include "engine/query/neighbors.hpp"
#include "engine/query/words.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

/// Content words in a corpus that has the forms of all common words.
constexpr std::uint64_t kLargeCorpus = 1'000'000;
/// A word is rare if a corpus has it less often than once in this many content words,
constexpr std::uint64_t kRareOneIn = 4'000'000;
/// or less often than this in all.
constexpr std::uint64_t kLeastUses = 2;
/// Of a word's occurrences, with a capital, for it to stand in for a name.
constexpr float kNameShare = 0.7F;

Usage usage_in(const Lemmatizer& lemmatizer, const Sentence& sentence, const SubstituteQuery& query, bool is_name) {
  // "Burns" and "Reading" are no forms of anything.
  if (is_name) return {normal_form(lemmatizer.bare(sentence.target)), std::nullopt};
  const auto phrase =
      query.lemma.empty() ? phrase_usage(lemmatizer, built_in_senses(lemmatizer), sentence.target) : std::nullopt;
  if (phrase && (!query.pos || query.pos == phrase->pos)) return *phrase;
  // The phrases that no dictionary has are nearly all terms.
  if (query.lemma.empty() && !query.pos && is_phrase(sentence.target))
    return {normal_form(sentence.target), PartOfSpeech::kNoun};
  return guess_usage(lemmatizer, sentence, {normal_form(query.lemma), query.pos});
}

bool is_in_list(const State& state, std::string_view lemma) {
  return std::ranges::any_of(state.lexicons, [&](const AttachedLexicon& lexicon) {
    return lexicon.senses().empty() && lexicon.graph().find(lemma);
  });
}

}  // namespace

Request::Request(const State& store, const MarkedText& marked, const SubstituteQuery& query)
    : state(store),
      lemmatizer(store.lemmatizer()),
      dictionary(built_in_senses(lemmatizer)),
      passage(read_passage(marked)),
      is_name(query.pos.value_or(PartOfSpeech::kNoun) == PartOfSpeech::kNoun && marks_name(store, passage)),
      usage(usage_in(lemmatizer, passage.sentence, query, is_name)),
      units(store),
      exclusions_(lemmatizer, dictionary, passage.sentence, usage, query.blocked),
      inflect_(lemmatizer, passage.sentence, usage,
               {.count =
                    [this](std::string_view text) {
                      return is_phrase(text) ? static_cast<std::uint64_t>(units.count_phrase(text))
                                             : count_of_form(text);
                    },
                .is_large = store.totals.tokens >= kLargeCorpus}),
      target_is_rare_(is_rare(usage.lemma)) {}

std::optional<WordId> Request::word_of(std::string_view lemma) const {
  return is_phrase(lemma) ? std::nullopt : find_lemma(state, lemmatizer, lemma);
}

std::uint64_t Request::count_of(std::string_view lemma) const {
  const auto word = word_of(lemma);
  return word ? state.catalogue.word(*word).count : count_of_form(lemma);
}

std::uint64_t Request::count_of_form(std::string_view form) const {
  const auto id = state.catalogue.forms().find(form);
  return id ? state.catalogue.form(*id).count : 0;
}

std::optional<std::string> Request::form_of(std::string_view lemma) const {
  auto form = is_offered(lemma) ? inflect_(lemma) : std::nullopt;
  return form ? std::optional(with_own_capitals(*std::move(form), lemma)) : std::nullopt;
}

bool Request::offers(const Listed& listed) const {
  const std::string_view text = listed.text;
  const bool is_of_names = starts_with_capital(text) && starts_with_capital(text.substr(text.rfind(' ') + 1));
  return listed.facts.kind == ListedKind::kPhrase && is_of_names == is_name &&
         !exclusions_.contains(normal_form(text)) && still_occurs(state, listed);
}

bool Request::is_offered(std::string_view lemma) const {
  if (is_name) {
    const auto word = word_of(lemma);
    if (!word || capital_share(state, *word) < kNameShare) return false;
  } else if (!target_is_rare_ && is_rare(lemma) && !is_in_list(state, lemma)) {
    return false;
  }
  if (exclusions_.contains(lemma)) return false;
  return state.removed_words.empty() || !state.removed_words.contains(lemmatizer.lemma(lemma));
}

/// Neither WordNet's tagged texts nor the corpus show it to be in use.
bool Request::is_rare(std::string_view lemma) const {
  if (times_tagged(dictionary, lemma, usage.pos) > 0) return false;
  const std::uint64_t least = std::max(kLeastUses, state.totals.tokens / kRareOneIn);
  return std::ranges::any_of(words_of_phrase(lemma), [&](std::string_view word) { return count_of(word) < least; });
}

/// Gives a name, or a word that the dictionary lacks, the capitals that the corpus mostly writes it with.
std::string Request::with_own_capitals(std::string word, std::string_view lemma) const {
  const auto id = is_name || !dictionary.find(lemma) ? word_of(lemma) : std::nullopt;
  const std::vector<WrittenForm> forms = id ? written_forms(state, *id) : std::vector<WrittenForm>();
  const std::string_view usual = forms.empty() ? "" : lemmatizer.bare(forms.front().text);
  return has_capital(usual) && to_lower(usual) == to_lower(word) ? std::string(usual) : word;
}

}  // namespace freshet::substitution
