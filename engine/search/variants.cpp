#include "engine/search/variants.hpp"

#include <algorithm>

#include "engine/reader/corrector.hpp"
#include "engine/reader/occurrences.hpp"
#include "operators/primitives/sort.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "operators/title_terms.hpp"
#include "operators/word_variants.hpp"

namespace freshet {
namespace {

// The longer words that one part finds, the commonest first.
constexpr std::size_t kMostLongerWords = 512;
// The occurrences that are read for a spelling that has no posting list. Of a commoner one, they are a sample.
constexpr std::size_t kMostOccurrencesRead = 2048;

// The views index the forms of the last rebuild. Newer ones are indexed in aligned runs, which outlast the epoch once
// they are full, so that an edit costs the next question only the last few.
std::vector<std::shared_ptr<const PartIndex>> part_indexes(const Reader& reader) {
  const Vocabulary& vocabulary = reader.vocabulary;
  std::vector<std::shared_ptr<const PartIndex>> indexes;
  if (reader.corpus.leaves().empty()) return indexes;
  if (auto stored = vocabulary.stored_parts()) indexes.push_back(std::make_shared<PartIndex>(*std::move(stored)));
  std::uint32_t first = indexes.empty() ? 0 : indexes.back()->end();
  const std::uint32_t bound = vocabulary.form_bound();
  std::vector<std::pair<std::uint32_t, std::uint32_t>> runs;
  for (const std::uint32_t length : {1U << 16, 1U << 11}) {
    for (; first + length <= bound; first += length) runs.emplace_back(first, first + length);
  }
  indexes.resize(indexes.size() + runs.size());
  const auto index_run = [&](std::size_t rank, std::size_t) {
    const std::uint32_t begin = runs[rank].first;
    const std::uint32_t end = runs[rank].second;
    // The ids of an epoch that failed are given out again, so the key has the text of the last.
    const std::uint64_t key = hash64(vocabulary.text(FormId{end - 1})) + begin * kGoldenRatio + end;
    indexes.rbegin()[rank] = reader.corpus.kept_parts(key, [&] { return vocabulary.index_parts(begin, end); });
  };
  if (!runs.empty()) reader.parallel(runs.size(), 1, index_run);
  if (first < bound) {
    indexes.push_back(reader.cached(&EpochCaches::new_parts, 0, [&] { return vocabulary.index_parts(first, bound); }));
  }
  return indexes;
}

// A content word, a number, or a letter as in "e-mail". Stop words would make "not able" of "notable".
bool can_be_half(const Lemmatizer& lemmatizer, std::string_view token, bool is_first) {
  if (count_code_points(token) > 1 || !is_ascii(token)) return is_digits(token) || !lemmatizer.lemma(token).empty();
  return is_digits(token) || (is_first && token.find_first_of("aisAIS") == kNowhere);
}

// Of a token in small letters.
std::vector<std::string> usual_cases(const std::string& token) {
  constexpr std::size_t kLongestAcronym = 4;
  std::vector<std::string> cases{token, capitalize(token)};
  if (token.size() <= kLongestAcronym) cases.push_back(to_upper(token));
  return cases;
}

}  // namespace

Variants::Variants(const Reader& reader)
    : reader_(reader),
      vocabulary_(reader.vocabulary),
      lemmatizer_(vocabulary_.lemmatizer()),
      indexes_(part_indexes(reader)) {}

void Variants::add_to(QueryTerm& term, const std::string& token) const {
  if (term.is_stop_word || lemmatizer_.lemma(token).empty()) return;
  const std::uint64_t as_typed = term.words.empty() ? 0 : vocabulary_.count(term.words.front().id);
  if (const std::string plain = plain_letters(token); plain != lemmatizer_.term(token)) add_spelling(term, plain);
  if (lemmatizer_.method() == LemmaMethod::kWordNet) add_plurals(term, token);
  // A word that mostly stands with a clitic has none itself, though it may look so.
  if (add_parts(term, token) <= as_typed) {
    for (const std::string& stem : without_clitics(lemmatizer_.term(token))) {
      if (lemmatizer_.lemma(stem).empty()) continue;
      add_spelling(term, stem);
      add_parts(term, stem);
    }
  }
  add_split(term, token);
}

void Variants::add_joined(QueryTerm& first, QueryTerm& second, const std::string& first_token,
                          const std::string& second_token) const {
  if (!can_be_half(lemmatizer_, first_token, true) || !can_be_half(lemmatizer_, second_token, false)) return;
  const std::string joined = first_token + to_lower(second_token);
  if (vocabulary_.look_up(joined).kind != Lookup::kWord) return;
  for (QueryTerm* const term : {&first, &second}) add_spelling(*term, joined);
}

std::vector<FormId> Variants::candidates(PartIndex::By by, std::string_view letters) const {
  std::vector<FormId> forms;
  for (const auto& index : indexes_) index->find(by, letters, forms);
  if (!forms.empty()) vocabulary_.prefetch(forms);
  return forms;
}

void Variants::add_spelling(QueryTerm& term, std::string_view written) const {
  const auto [kind, word] = vocabulary_.look_up(written);
  if (kind != Lookup::kWord || term.has(word)) return;
  term.add(vocabulary_, word, kSpellingShare);
  const std::uint32_t key = title_term_key(search_term(lemmatizer_, written));
  if (std::ranges::count(term.title_keys, key) == 0) term.title_keys.push_back(key);
}

// Returns how often the token occurs with other accents or with clitics.
std::uint64_t Variants::add_parts(QueryTerm& term, const std::string& token) const {
  const std::string lemma = plain_letters(lemmatizer_.lemma(token));
  std::vector<std::string> spellings{plain_letters(lemmatizer_.term(token)), lemma};
  if (lemmatizer_.is_english() && lemma.size() > 2) spellings.push_back(lemma + 's');
  sort_distinct(spellings);
  std::vector<FormId> wholes;
  std::vector<FormId> longer = compounds_of(term, token);
  for (const std::string& letters : spellings) {
    for (const FormId form : candidates(PartIndex::By::kPart, letters)) {
      const std::vector<TokenPart> parts = parts_of(lemmatizer_, vocabulary_.text(form));
      const auto part = std::ranges::find(parts, letters, &TokenPart::letters);
      if (part != parts.end()) (part->is_whole ? wholes : longer).push_back(form);
    }
  }
  std::erase_if(wholes, [&](FormId form) { return vocabulary_.count(form) == 0; });
  sort_distinct(wholes);
  std::ranges::sort(wholes, {},
                    [&](FormId form) { return std::pair(~vocabulary_.count(form), vocabulary_.text(form)); });
  std::uint64_t occurrences = 0;
  for (const FormId form : wholes) {
    add_spelling(term, vocabulary_.text(form));
    occurrences += vocabulary_.count(form);
  }
  for (const CommonWord word : commonest_words(reader_, longer, kMostLongerWords)) {
    if (word.is_content) term.add({word.id, kPartShare, word.articles});
  }
  return occurrences;
}

// The forms that start or end with the token, or with another form of its word.
std::vector<FormId> Variants::compounds_of(const QueryTerm& term, const std::string& token) const {
  if (!joins_compounds(lemmatizer_.language())) return {};
  std::vector<std::string> parts{plain_letters(token)};
  if (!term.words.empty()) {
    for (const WrittenForm& form : vocabulary_.written_forms(term.words.front().id)) {
      parts.push_back(plain_letters(form.text));
    }
  }
  // The compound may be inflected as the word alone never is.
  for (const char* ending : {"e", "n", "s", "en", "er", "es", "et", "ar"}) {
    if (lemmatizer_.lemma(token + ending) == lemmatizer_.lemma(token)) parts.push_back(plain_letters(token + ending));
  }
  sort_distinct(parts);
  std::vector<FormId> compounds;
  for (const std::string& part : parts) {
    if (count_code_points(part) < PartIndex::kShortestEnd) continue;
    for (const PartIndex::By by : {PartIndex::By::kHead, PartIndex::By::kTail}) {
      for (const FormId form : candidates(by, part)) {
        const std::string letters = plain_letters(vocabulary_.text(form));
        const bool is_head = by == PartIndex::By::kHead;
        if (is_head ? !letters.starts_with(part) : !letters.ends_with(part)) continue;
        const std::string rest = letters.substr(is_head ? part.size() : 0, letters.size() - part.size());
        if (is_rest_of_compound(rest, part)) compounds.push_back(form);
      }
    }
  }
  return compounds;
}

// A short word may start or end another by chance, so there the rest has to be a word too.
bool Variants::is_rest_of_compound(std::string_view rest, std::string_view part) const {
  constexpr std::size_t kShortestRest = 3;
  constexpr std::size_t kLettersBeyondChance = 11;
  const std::size_t letters = count_code_points(rest);
  return letters >= kShortestRest &&
         (letters + count_code_points(part) >= kLettersBeyondChance || vocabulary_.look_up(rest).kind == Lookup::kWord);
}

// A plural counts as another word if it is more often that, as "leaves" is, or if it has capitals, as "GPUs" does.
void Variants::add_plurals(QueryTerm& term, const std::string& token) const {
  const std::string typed = lemmatizer_.term(token);
  const std::string singular = typed.substr(0, typed.size() - (typed.ends_with('s') ? 1 : 0));
  if (const std::string acronym = to_upper(singular); acronym.size() > 1) {
    if (token == acronym + 's' || vocabulary_.count_as_written(acronym + 's') > 0) {
      for (const std::string& spelling : {acronym, acronym + 's'}) add_spelling(term, spelling);
    }
  }
  const Morphology& morphology = lemmatizer_.morphology();
  std::vector<std::string> plurals{typed + 's', typed + "es"};
  for (const Morphology::Inflection& row : morphology.forms_of(typed)) {
    if (row.pos() == PartOfSpeech::kNoun) plurals.emplace_back(morphology.word(row.form));
  }
  if (!lemmatizer_.can_be(typed, PartOfSpeech::kNoun)) plurals.clear();
  for (const std::string& plural : plurals) {
    // Nearly every plural counts as the word itself, which is quicker to tell than whether it occurs.
    if (!term.words.empty() && lemmatizer_.lemma(plural) == vocabulary_.lemma(term.words.front().id)) continue;
    if (vocabulary_.count_as_written(plural) + vocabulary_.count_as_written(capitalize(plural)) == 0) continue;
    const auto [kind, word] = vocabulary_.look_up(plural);
    if (kind != Lookup::kWord || term.has(word) || !lemmatizer_.possible_lemmas(plural).contains(typed)) continue;
    if (vocabulary_.lemma(word) == plural) {
      add_spelling(term, plural);
    } else if (term.articles < kMostOccurrencesRead) {
      add_runs(term, {{word}}, plural);
    }
  }
  if (singular == typed) return;
  for (const std::string& lemma : lemmatizer_.possible_lemmas(token)) {
    if (lemmatizer_.can_be(lemma, PartOfSpeech::kNoun) && !has_capital(token)) add_spelling(term, lemma);
  }
}

// Into the two commonest tokens that spell it. A common word is not looked for, since it has results enough.
void Variants::add_split(QueryTerm& term, const std::string& token) const {
  constexpr std::uint64_t kRareOneIn = 256;
  constexpr std::uint64_t kAlwaysRare = 32;
  if (term.articles > kAlwaysRare + reader_.articles.count() / kRareOneIn) return;
  const std::string typed = lemmatizer_.orthography().lower(token);
  const auto count_of = [&](const std::string& half) {
    std::uint64_t count = 0;
    for (const std::string& text : usual_cases(half)) count += vocabulary_.count_as_written(text);
    return count;
  };
  std::vector<std::string> longer_halves;
  for (std::size_t at = 0; next_code_point(typed, at), at < typed.size();) {
    const std::string longer = 2 * at > typed.size() ? typed.substr(0, at) : typed.substr(at);
    std::ranges::move(usual_cases(longer), std::back_inserter(longer_halves));
  }
  vocabulary_.prefetch_forms(longer_halves);
  std::string split;
  std::uint64_t best = term.articles / 4;  // Rarer halves would add little.
  for (std::size_t at = 0; next_code_point(typed, at), at < typed.size();) {
    const std::string first = typed.substr(0, at);
    const std::string second = typed.substr(at);
    // The longer half is the less likely to be a word.
    const bool first_is_longer = first.size() > second.size();
    std::uint64_t count = count_of(first_is_longer ? first : second);
    if (count > best) count = std::min(count, count_of(first_is_longer ? second : first));
    if (count <= best || !can_be_half(lemmatizer_, first, true) || !can_be_half(lemmatizer_, second, false)) continue;
    // A letter has no positions, so the text is read wherever the rest occurs. That is for "e-mail", not for "f right".
    if (first.size() == 1 && first != "e" && is_dictionary_word(reader_, typed)) continue;
    best = count;
    split = first + ' ' + second;
  }
  if (const Phrase phrase = vocabulary_.phrase(split); content_words(phrase) > 0) add_runs(term, phrase, {});
}

// Of the phrase's occurrences, only those that end in `spelling`, if one is given.
void Variants::add_runs(QueryTerm& term, const Phrase& phrase, std::string_view spelling) const {
  sample_occurrences(reader_, phrase, {kMostOccurrencesRead}, [&](const Occurrence& occurrence) {
    if (!spelling.empty() && fold_case(vocabulary_.text(occurrence.forms.back())) != spelling) return;
    term.runs.emplace_back(occurrence.forms.begin(), occurrence.forms.end());
    term.texts_of_runs.push_back(reader_.corpus.text_of(occurrence.article));
  });
  sort_distinct(term.runs);
  std::ranges::sort(term.texts_of_runs);
  std::vector<std::uint32_t> texts = term.texts_of_runs;
  sort_distinct(texts);
  term.articles = std::max<std::uint64_t>(term.articles, texts.size());
}

}  // namespace freshet
