#include "engine/reader/vocabulary.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "engine/store/state.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tfidf.hpp"
#include "operators/word_parts.hpp"

namespace freshet {
namespace {

// The token in the usual letter cases, the one that is written first.
std::vector<std::string> letter_cases_of(const Lemmatizer& lemmatizer, const std::string& token) {
  const std::string lower = lemmatizer.orthography().lower(token);
  std::vector<std::string> cases{token};
  for (std::string other : {lower, capitalize(lower), to_upper(token)}) {
    if (std::ranges::count(cases, other) == 0) cases.push_back(std::move(other));
  }
  return cases;
}

WordCounts counts_of(const WordEntry& entry) { return {entry.count, entry.articles, entry.turnover}; }

void prefetch_ids(const TableStack& ids, std::span<const std::string> texts) {
  std::vector<Key> keys;
  for (const std::string& text : texts) keys.push_back(pair_key(dictionary_hash(text), 0));
  ids.prefetch(keys);
}

}  // namespace

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error("the question was stopped", ErrorCode::kStopped);
}

std::span<const Token> tokens_of(std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    throw InputError(fmt::format("a text has at most {} bytes", kMaxTextBytes), ErrorCode::kTooLarge);
  }
  thread_local Tokenizer tokenizer;
  return tokenizer.split(text);
}

std::string one_token(std::string_view written) {
  const auto tokens = tokens_of(written);
  return to_nfc(tokens.size() == 1 ? tokens[0].in(written) : written);
}

Vocabulary::Vocabulary(const State& state, std::stop_token stop)
    : state_(state), lemmatizer_(state.lemmatizer()), stop_(std::move(stop)) {}

std::uint32_t Vocabulary::id_bound() const { return state_.catalogue.words().size(); }
std::uint64_t Vocabulary::tokens() const { return state_.totals.tokens; }

Lookup Vocabulary::look_up(std::string_view token) const {
  throw_if_stopped(stop_);
  if (token.empty() || token.size() > kMaxTitleBytes) return {};
  // The store knows the word of a form that occurs, which saves finding its lemma, and holds under another stemmer.
  const auto word_of_form = [&](std::string_view text) -> std::optional<WordId> {
    const auto form = find_form(text);
    const WordId word = form ? state_.texts.form_table().word(*form) : kNo<WordId>;
    return word != kNo<WordId> && count(word) > 0 ? std::optional(word) : std::nullopt;
  };
  if (const auto word = word_of_form(token)) return {Lookup::kWord, *word};
  const std::string composed = to_nfc(token);
  if (lemmatizer_.lemma(composed).empty()) {
    return {Lookup::kStopWord, state_.catalogue.find_stop_word(lemmatizer_.term(composed)).value_or(kNo<WordId>)};
  }
  const auto by_lemma = [&](std::string_view lemma) -> Lookup {
    if (const auto word = find_lemma(lemma)) return {Lookup::kWord, *word};
    return {is_removed_lemma(lemma) ? Lookup::kRemoved : Lookup::kUnknown};
  };
  for (const std::string& spelling : letter_cases_of(lemmatizer_, composed)) {
    if (const Lookup found = by_lemma(lemmatizer_.lemma(spelling)); found.kind != Lookup::kUnknown) return found;
    if (const auto word = word_of_form(spelling)) return {Lookup::kWord, *word};
  }
  return by_lemma(lemmatizer_.orthography().normal_form(composed));
}

std::vector<WordId> Vocabulary::in_any_case(std::string_view token) const {
  std::vector<WordId> words;
  for (const std::string& spelling : letter_cases_of(lemmatizer_, to_nfc(token))) {
    const auto word = find_lemma(lemmatizer_.lemma(spelling));
    if (word && std::ranges::count(words, *word) == 0) words.push_back(*word);
  }
  return words;
}

std::optional<WordId> Vocabulary::find(std::string_view written) const {
  const Lookup found = written.size() > kMaxTitleBytes ? Lookup() : look_up(one_token(written));
  return found.kind == Lookup::kWord ? std::optional(found.word) : std::nullopt;
}

std::optional<WordId> Vocabulary::find_lemma(std::string_view lemma) const {
  const auto word = state_.catalogue.words().find(lemma);
  return word && count(*word) > 0 ? word : std::nullopt;
}

bool Vocabulary::is_removed_lemma(std::string_view lemma) const { return state_.removed_words.contains(lemma); }

std::vector<DistinctToken> Vocabulary::read(std::string_view text) const {
  boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>> places;
  std::vector<DistinctToken> tokens;
  for (const Token& token : tokens_of(text)) {
    const auto [place, is_new] = places.try_emplace(token.in(text), tokens.size());
    if (is_new) tokens.push_back({token.in(text), look_up(token.in(text)), 0});
    ++tokens[place->second].count;
  }
  return tokens;
}

std::vector<Term> Vocabulary::terms(std::string_view text) const {
  boost::unordered_flat_map<WordId, std::size_t> places;
  std::vector<Term> terms;
  for (const DistinctToken& token : read(text)) {
    if (token.found.kind != Lookup::kWord) continue;
    const auto [place, is_new] = places.try_emplace(token.found.word, terms.size());
    if (is_new) terms.push_back({token.found.word, 0});
    terms[place->second].count += token.count;
  }
  return terms;
}

std::vector<std::string> Vocabulary::rarer_than(std::uint64_t least, std::string_view text) const {
  std::unordered_set<std::string> lemmas;
  std::vector<std::string> words;
  for (const auto& [token, found, times] : read(text)) {
    if (found.kind == Lookup::kStopWord || (found.kind == Lookup::kWord && count(found.word) >= least)) continue;
    if (lemmas.insert(lemmatizer_.lemma(to_nfc(token))).second) words.emplace_back(token);
  }
  return words;
}

Phrase Vocabulary::phrase(std::string_view text) const {
  return phrase_in(text, [&](std::string_view token) { return look_up(token); });
}

Phrase phrase_in(std::string_view text, const std::function<Lookup(std::string_view token)>& look_up) {
  const std::span<const Token> tokens = tokens_of(text.size() > kMaxTitleBytes ? "" : text);
  if (tokens.empty() || tokens.size() > kMaxPhraseTokens) return {};
  Phrase phrase;
  std::size_t end = tokens[0].start;
  for (const Token& token : tokens) {
    const std::string_view gap = text.substr(end, token.start - end);
    const auto [kind, word] = look_up(token.in(text));
    if (word == kNo<WordId> || gap.find('\n') != std::string_view::npos) return {};
    phrase.push_back({word, kind == Lookup::kWord, !is_blank(gap) && !joins_words(gap)});
    end = token.start + token.length;
  }
  return phrase;
}

std::string Vocabulary::lemma(const Phrase& phrase) const {
  std::string key;
  for (const PhraseToken token : phrase) {
    key.append(key.empty() ? "" : " ").append(lemma(token.word).substr(token.is_content ? 0 : sizeof kStopWordMark));
  }
  return key;
}

float Vocabulary::association(const Phrase& phrase, std::uint64_t occurrences) const {
  std::vector<std::uint64_t> own;
  for (const PhraseToken token : phrase) {
    if (token.is_content) own.push_back(count(token.word));
  }
  return normalized_pmi(occurrences, own, tokens());
}

std::string_view Vocabulary::lemma(WordId word) const { return state_.catalogue.words().text(word); }

std::string Vocabulary::display(WordId word) const {
  const std::vector<WrittenForm> written = written_forms(word);
  std::string spelling = lemmatizer_.spelling(lemma(word), written);
  if (written.empty() || lemmatizer_.lemma(spelling) == lemma(word)) return spelling;
  // It needs its capitals, as "US" does, but not the stops of "U.S.".
  const auto plain =
      std::ranges::find(written, std::string_view::npos, [](const WrittenForm& form) { return form.text.find('.'); });
  return to_nfc(lemmatizer_.bare((plain == written.end() ? written[0] : *plain).text));
}

TieOrder Vocabulary::order() const {
  return [lemmas = state_.catalogue.words()](std::uint32_t a, std::uint32_t b) {
    return lemmas.text(WordId{a}) < lemmas.text(WordId{b});
  };
}

WordCounts Vocabulary::counts(WordId word) const { return counts_of(state_.catalogue.word(word)); }

WordCounts Vocabulary::counts(PhraseToken token) const {
  return token.is_content ? counts(token.word) : counts_of(state_.catalogue.stop_word(token.word));
}

bool Vocabulary::has_vector(WordId word) const { return count(word) >= state_.settings.min_count; }

float Vocabulary::idf(WordId word) const {
  return inverse_document_frequency(counts(word).articles, state_.totals.articles);
}

void Vocabulary::for_each(const std::function<void(WordId, const WordCounts&)>& visit) const {
  state_.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
    throw_if_stopped(stop_);
    visit(word, counts_of(entry));
  });
}

std::vector<std::uint32_t> Vocabulary::with_vectors() const {
  std::vector<std::uint32_t> words;
  for_each([&](WordId word, const WordCounts& own) {
    if (own.count >= state_.settings.min_count) words.push_back(raw(word));
  });
  return words;
}

std::optional<FormId> Vocabulary::find_form(std::string_view text) const { return state_.catalogue.forms().find(text); }
std::string_view Vocabulary::text(FormId form) const { return state_.catalogue.forms().text(form); }
std::uint64_t Vocabulary::count(FormId form) const { return state_.catalogue.count(form); }
std::uint32_t Vocabulary::form_bound() const { return state_.catalogue.forms().size(); }
std::vector<FormId> Vocabulary::forms(WordId word) const { return state_.catalogue.forms_of(word); }

void Vocabulary::for_each_form(const std::function<void(FormId, std::string_view)>& visit) const {
  throw_if_stopped(stop_);
  state_.catalogue.forms().for_each(visit);
}

std::optional<PartIndex> Vocabulary::stored_parts() const {
  const std::optional<Bytes> array = state_.views.table(ViewTable::kWordParts).find(0);
  return array ? std::optional(PartIndex(array_of<std::uint64_t>(*array))) : std::nullopt;
}

PartIndex Vocabulary::index_parts(std::uint32_t first, std::uint32_t end) const {
  return {lemmatizer_, first, end, [texts = state_.catalogue.forms()](FormId form) { return texts.text(form); }};
}

std::uint64_t Vocabulary::count_as_written(std::string_view text) const {
  const auto form = find_form(text);
  return form ? count(*form) : 0;
}

std::vector<WrittenForm> Vocabulary::written_forms(WordId word) const {
  std::vector<WrittenForm> written;
  for (const FormId form : forms(word)) {
    if (const std::uint64_t times = count(form); times > 0) written.push_back({text(form), times});
  }
  std::ranges::sort(written, {}, [](const WrittenForm& form) { return std::pair(~form.count, form.text); });
  return written;
}

float Vocabulary::share_in(LetterCase wanted, WordId word) const {
  std::uint64_t in_case = 0;
  for (const FormId form : forms(word)) in_case += letter_case(text(form)) == wanted ? count(form) : 0;
  return static_cast<float>(in_case) / static_cast<float>(std::max<std::uint64_t>(count(word), 1));
}

bool Vocabulary::is_written_as_name(std::string_view text) const {
  return capitals_mark_names(lemmatizer_.language()) && has_capital(text.substr(0, text.find(' '))) &&
         has_capital(text.substr(text.rfind(' ') + 1));
}

void Vocabulary::prefetch_lemmas(std::span<const std::string> lemmas) const {
  prefetch_ids(state_.catalogue.table(CatalogueTable::kWordIds), lemmas);
}

void Vocabulary::prefetch_forms(std::span<const std::string> texts) const {
  prefetch_ids(state_.catalogue.table(CatalogueTable::kFormIds), texts);
}

void Vocabulary::prefetch(std::span<const FormId> forms) const {
  const FormTable& classes = state_.texts.form_table();
  std::vector<Key> keys;
  for (const FormId form : forms) {
    keys.push_back(raw(form));
    classes.prefetch(form);
  }
  state_.catalogue.table(CatalogueTable::kForms).prefetch(keys);
  state_.catalogue.table(CatalogueTable::kFormTexts).prefetch(keys);
  std::ranges::transform(forms, keys.begin(), [&](FormId form) { return raw(classes[form].word); });
  state_.catalogue.table(CatalogueTable::kWords).prefetch(keys);
}

}  // namespace freshet
