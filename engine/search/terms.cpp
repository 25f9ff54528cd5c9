#include "engine/search/terms.hpp"

#include <algorithm>

#include "operators/language/languages.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "operators/title_terms.hpp"
#include "operators/word_variants.hpp"

namespace freshet {
namespace {

// Another word of the same stem may mean something else, as "universe" does beside "university".
constexpr float kDerivationShare = 0.5F;

// Nearly every shorter run of letters is one slip from some word.
constexpr std::size_t kShortestRespelt = 4;
constexpr std::size_t kLongestRespelt = 32;

struct SlipLetters : std::u32string {};

}  // namespace

bool QueryTerm::has(WordId word) const { return std::ranges::find(words, word, &Word::id) != words.end(); }

QueryTerm Vocabulary::term(const std::string& token) const {
  QueryTerm term{.key = search_term(lemmatizer_, token)};
  const std::string lower = to_lower(token);
  for (const std::string& spelling : {token, lower, capitalize(lower), to_upper(token)}) {
    add_lemma(term, lemmatizer_.lemma(spelling), 1);
  }
  if (lemmatizer_.lemma(token).empty()) {
    add_minor(term, token);
  } else if (lemmatizer_.method() == LemmaMethod::kWordNet) {
    add_derivations(term);
  }
  return term;
}

void Vocabulary::add_lemma(QueryTerm& term, std::string_view lemma, float share) const {
  const auto word = lemma.empty() ? std::nullopt : state_.catalogue.words().find(lemma);
  if (!word || term.has(*word)) return;
  const std::uint64_t articles = state_.catalogue.word(*word).articles;
  if (articles == 0) return;
  term.words.push_back({*word, share});
  term.articles = std::max(term.articles, articles);
}

void Vocabulary::add_minor(QueryTerm& term, const std::string& token) const {
  if (state_.format == 1) {
    term = {.key = term.key, .is_faint = true};  // It has no postings of minor tokens.
    return;
  }
  const auto minor = state_.catalogue.find_minor(lemmatizer_.term(token));
  const std::uint64_t articles = minor ? state_.catalogue.minor(*minor).articles : 0;
  // "us" is taken for "US" where that is about as common, but "who" is not for "WHO".
  const bool is_acronym = !term.words.empty() && 2 * term.articles >= articles;
  term.is_faint = !is_acronym && kDigits.find(term.key) == term.key.size();
  if (!minor) return;
  term.words.insert(is_acronym ? term.words.end() : term.words.begin(), {*minor, 1});
  term.articles = std::max(term.articles, articles);
}

void Vocabulary::add_derivations(QueryTerm& term) const {
  const Dictionary<WordId> words = state_.catalogue.words();
  for (const std::string& spelling : english_derivations(term.key)) {
    if (words.find(spelling) && stem("en", spelling) == term.key) add_lemma(term, spelling, kDerivationShare);
  }
}

bool Vocabulary::occurs(const QueryTerm& term) const {
  if (!term.words.empty()) return true;
  return std::ranges::any_of(state_.texts.segments(), [&](const LiveSegment& live) {
    for (auto titles = live.segment->labels(title_label(title_term_key(term.key))); titles && titles->next();) {
      if (!live.is_dead(titles->row())) return true;
    }
    return false;
  });
}

std::string Vocabulary::respell(std::string_view token) const {
  const std::size_t letters = count_code_points(token);
  if (letters < kShortestRespelt || letters > kLongestRespelt ||
      state_.removed_words.contains(lemmatizer_.lemma(token))) {
    return {};
  }
  const Dictionary<FormId> forms = state_.catalogue.forms();
  const auto count_of = [&](std::string_view spelling) {
    const auto form = forms.find(spelling);
    return form ? state_.catalogue.form(*form).count : 0;
  };
  std::string best;
  std::uint64_t best_count = 0;
  for_each_slip(to_lower(token), slip_letters(state_), [&](std::string_view slip) {
    const std::uint64_t count = count_of(slip) + count_of(capitalize(slip));
    if (count <= best_count || state_.removed_words.contains(lemmatizer_.lemma(slip))) return;
    best = slip;
    best_count = count;
  });
  return best;
}

const std::u32string& slip_letters(const State& state) {
  // Names in Latin letters turn up in every language.
  return state.memo.get<SlipLetters>(
      [&] { return SlipLetters{alphabet_of(state.settings.language) + alphabet_of("en")}; });
}

}  // namespace freshet
