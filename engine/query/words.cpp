#include "engine/query/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "operators/text/limits.hpp"
#include "operators/text/spelling.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tokenize.hpp"

namespace freshet {
namespace {

struct WordSpellings : SpellingIndex {};

std::span<const Token> tokens_of(std::string_view text) {
  if (text.size() > kMaxTextBytes) throw InputError(fmt::format("a text has at most {} bytes", kMaxTextBytes));
  thread_local Tokenizer tokenizer;
  return tokenizer.split(text);
}

// The word without the spaces or punctuation around it.
std::string one_token(std::string_view written) {
  const auto tokens = tokens_of(written);
  return to_nfc(tokens.size() == 1 ? tokens[0].in(written) : written);
}

std::optional<WordId> counted(const State& state, std::string_view lemma) {
  const auto word = state.catalogue.words().find(lemma);
  return word && state.catalogue.word(*word).count > 0 ? word : std::nullopt;
}

// The lemma of the first of the token's letter cases that the store counts, or has removed.
std::optional<std::string> known_lemma(const State& state, const Lemmatizer& lemmatizer, const std::string& token) {
  const auto if_known = [&](std::string lemma) {
    const bool known = !lemma.empty() && (counted(state, lemma) || state.removed_words.contains(lemma));
    return known ? std::optional(std::move(lemma)) : std::nullopt;
  };
  if (auto lemma = if_known(lemmatizer.lemma(token))) return lemma;
  const std::string lower = lemmatizer.orthography().lower(token);
  for (const std::string& other : {lower, capitalize(lower), to_upper(token)}) {
    if (auto lemma = if_known(lemmatizer.lemma(other))) return lemma;
  }
  return if_known(lemmatizer.orthography().normal_form(token));
}

std::vector<std::string> suggest_words(const State& state, std::string_view written) {
  const Catalogue& catalogue = state.catalogue;
  const auto& spellings = state.memo.get<WordSpellings>([&] {
    WordSpellings all;
    catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
      if (entry.count >= state.settings.min_count) all.add(raw(word), catalogue.words().text(word));
    });
    return all;
  });
  const auto lemma_of = [&](std::uint32_t word) { return catalogue.words().text(WordId{word}); };
  const std::string lemma = state.lemmatizer().lemma(written);
  auto near = spellings.near(lemma.empty() ? written : lemma, lemma_of);
  std::ranges::sort(near, {}, [&](const SpellingIndex::Near& word) {
    return std::tuple(word.distance, ~catalogue.word(WordId{word.id}).count, lemma_of(word.id));
  });
  std::vector<std::string> words;
  for (std::size_t i = 0; i < std::min(near.size(), kSuggestions); ++i) {
    words.push_back(display_word(state, WordId{near[i].id}));
  }
  return words;
}

}  // namespace

std::optional<WordId> find_word(const State& state, std::string_view written) {
  const auto lemma = known_lemma(state, state.lemmatizer(), one_token(written));
  return lemma ? counted(state, *lemma) : std::nullopt;
}

std::optional<WordId> find_minor(const State& state, std::string_view written) {
  const std::string token = one_token(written);
  const Lemmatizer lemmatizer = state.lemmatizer();
  if (token.empty() || !lemmatizer.lemma(token).empty()) return std::nullopt;
  return state.catalogue.find_minor(lemmatizer.term(token));
}

bool is_removed_word(const State& state, std::string_view written) {
  const auto lemma = known_lemma(state, state.lemmatizer(), one_token(written));
  return lemma && state.removed_words.contains(*lemma);
}

WordId require_word(const State& state, std::string_view written) {
  if (const auto word = find_word(state, written)) return *word;
  if (written.size() > kMaxWordBytes) throw NotFound(fmt::format("no word has more than {} bytes", kMaxWordBytes));
  if (is_removed_word(state, written)) throw NotFound(fmt::format("the word \"{}\" has been removed", written));
  const std::string token = one_token(written);
  if (!is_blank(token) && state.lemmatizer().lemma(token).empty()) {
    throw NotFound(fmt::format("\"{}\" is a stop word, a number or a single letter, and has no vector", written));
  }
  throw NotFound(fmt::format("unknown word \"{}\"", written), suggest_words(state, token));
}

WordId require_frequent_word(const State& state, std::string_view written) {
  const WordId word = require_word(state, written);
  const std::uint64_t count = state.catalogue.word(word).count;
  if (count >= state.settings.min_count) return word;
  throw NotFound(fmt::format("\"{}\" has no vector: its count is {}, and the store's --min-count is {}", written, count,
                             state.settings.min_count),
                 suggest_words(state, one_token(written)));
}

std::vector<Term> terms_of(const State& state, std::string_view text) {
  std::unordered_map<std::string_view, std::uint32_t> forms;
  for (const Token& token : tokens_of(text)) ++forms[token.in(text)];
  const Lemmatizer lemmatizer = state.lemmatizer();
  std::map<WordId, std::uint32_t> counts;
  for (const auto& [form, count] : forms) {
    const std::string token = to_nfc(form);
    // In a text, "us" is the stop word, whatever "US" is.
    if (lemmatizer.lemma(token).empty()) continue;
    const auto lemma = known_lemma(state, lemmatizer, token);
    if (const auto word = lemma ? counted(state, *lemma) : std::nullopt) counts[*word] += count;
  }
  std::vector<Term> terms;
  for (const auto& [word, count] : counts) terms.push_back({word, count});
  return terms;
}

std::vector<Term> require_terms(const State& state, std::string_view text) {
  if (tokens_of(text).size() == 1) return {{require_frequent_word(state, text), 1}};
  std::vector<Term> terms = terms_of(state, text);
  if (terms.empty()) throw NotFound("the store has no word of the text");
  return terms;
}

std::string display_word(const State& state, WordId word) {
  const Lemmatizer lemmatizer = state.lemmatizer();
  const std::string_view lemma = state.catalogue.words().text(word);
  const std::vector<WrittenForm> forms = written_forms(state, word);
  std::string spelling = lemmatizer.spelling(lemma, forms);
  if (forms.empty() || lemmatizer.lemma(spelling) == lemma) return spelling;
  // It needs its capitals, as "US" does, but not the stops of "U.S.".
  const auto plain =
      std::ranges::find(forms, std::string_view::npos, [](const WrittenForm& form) { return form.text.find('.'); });
  return to_nfc(lemmatizer.bare((plain == forms.end() ? forms[0] : *plain).text));
}

std::vector<WrittenForm> written_forms(const State& state, WordId word) {
  std::vector<WrittenForm> forms;
  for (const FormId form : state.catalogue.forms_of(word)) {
    if (const std::uint64_t count = state.catalogue.form(form).count; count > 0) {
      forms.push_back({state.catalogue.forms().text(form), count});
    }
  }
  std::ranges::sort(forms, {}, [](const WrittenForm& form) { return std::pair(~form.count, form.text); });
  return forms;
}

}  // namespace freshet
