#include "engine/search/terms.hpp"

#include <algorithm>
#include <unordered_map>

#include "operators/language/languages.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "operators/title_terms.hpp"
#include "operators/word_parts.hpp"
#include "operators/word_variants.hpp"

namespace freshet {
namespace {

void add_stop_word(const Vocabulary& vocabulary, WordId word, QueryTerm& term) {
  const std::uint64_t articles = vocabulary.counts({word, /*is_content=*/false}).articles;
  // "us" is taken for "US" where that is about as common, but "who" is not for "WHO".
  const bool is_acronym = !term.words.empty() && 2 * term.articles >= articles;
  term.is_stop_word = !is_acronym && kDigits.find(term.key) == term.key.size();
  if (word == kNo<WordId>) return;
  term.words.insert(is_acronym ? term.words.end() : term.words.begin(), {word, 1, articles});
  term.articles = std::max(term.articles, articles);
}

// Folding a word is slow, so nearly all are ruled out by their first letter, or compared as ASCII.
std::vector<FormId> forms_starting_with(const Vocabulary& vocabulary, const std::string& letters) {
  std::unordered_map<char32_t, bool> can_start;
  std::vector<FormId> forms;
  vocabulary.for_each_form([&](FormId form, std::string_view text) {
    if (is_gap_form(text)) return;
    bool starts = false;
    if (kLettersAndDigits.skip(text.substr(0, letters.size())) == std::min(text.size(), letters.size())) {
      starts = starts_with_any_case(text, letters);
    } else {
      std::size_t end = 0;
      const auto [first, is_new] = can_start.try_emplace(next_code_point(text, end));
      if (is_new) first->second = text[0] == '.' || letters.starts_with(plain_letters(text.substr(0, end)));
      starts = first->second && plain_letters(text).starts_with(letters);
    }
    if (starts) forms.push_back(form);
  });
  return forms;
}

}  // namespace

std::size_t QueryTerm::bytes() const {
  std::size_t sum = token.size() + key.size() + std::span(title_keys).size_bytes() + std::span(words).size_bytes() +
                    std::span(texts_of_runs).size_bytes();
  for (const std::vector<FormId>& run : runs) sum += sizeof run + std::span(run).size_bytes();
  return sum;
}

bool QueryTerm::has(WordId word) const { return std::ranges::find(words, word, &Word::id) != words.end(); }

bool QueryTerm::is_in(std::span<const std::uint32_t> title) const {
  return std::ranges::find_first_of(title, title_keys) != title.end();
}

void QueryTerm::add(Word word) {
  if (has(word.id)) return;
  words.push_back(word);
  articles = std::max(articles, word.articles);
}

void QueryTerm::add(const Vocabulary& vocabulary, WordId word, float share) {
  add({word, share, vocabulary.counts(word).articles});
}

QueryTerm query_term(const Vocabulary& vocabulary, const std::string& token) {
  QueryTerm term{.token = token, .key = search_term(vocabulary.lemmatizer(), token)};
  term.title_keys = {title_term_key(term.key)};
  for (const WordId word : vocabulary.in_any_case(token)) term.add(vocabulary, word, 1);
  if (const Lookup found = vocabulary.look_up(token); found.kind == Lookup::kStopWord) {
    add_stop_word(vocabulary, found.word, term);
  } else if (vocabulary.lemmatizer().method() == LemmaMethod::kWordNet) {
    const std::vector<std::string> spellings = english_derivations(term.key);
    vocabulary.prefetch_lemmas(spellings);
    for (const std::string& spelling : spellings) {
      const auto word = vocabulary.find_lemma(spelling);
      if (word && stem("en", spelling) == term.key) term.add(vocabulary, *word, kDerivationShare);
    }
  }
  return term;
}

QueryTerm prefix_term(const Reader& reader, const std::string& prefix) {
  // Each word is looked up in every leaf.
  constexpr std::size_t kMostWordsOfPrefix = 1 << 14;
  constexpr std::size_t kMostWordsInTitles = 16;
  const Vocabulary& vocabulary = reader.vocabulary;
  const std::string letters = plain_letters(prefix);
  QueryTerm term{.key = letters + '*'};
  term.title_keys = {title_term_key(search_term(vocabulary.lemmatizer(), prefix))};
  for (const CommonWord word : commonest_words(reader, forms_starting_with(vocabulary, letters), kMostWordsOfPrefix)) {
    term.words.push_back({word.id, 1, word.articles});
    term.articles = std::min(term.articles + word.articles, reader.articles.count());
    if (!word.is_content || term.words.size() > kMostWordsInTitles) continue;
    const std::uint32_t key = title_term_key(search_term(vocabulary.lemmatizer(), vocabulary.display(word.id)));
    if (std::ranges::count(term.title_keys, key) == 0) term.title_keys.push_back(key);
  }
  return term;
}

bool occurs(const Corpus& corpus, const QueryTerm& term) {
  return !term.words.empty() || !term.runs.empty() || std::ranges::any_of(corpus.leaves(), [&](const Leaf& leaf) {
    return leaf.has_live(title_label(term.title_keys.front()));
  });
}

std::vector<CommonWord> commonest_words(const Reader& reader, std::span<const FormId> forms, std::size_t count) {
  const Vocabulary& vocabulary = reader.vocabulary;
  const FormTable& table = reader.corpus.form_table();
  std::unordered_map<WordId, CommonWord> found;
  Top top(count, vocabulary.order());
  for (const FormId form : forms) {
    const PhraseToken token{table[form].word, table.kind(form) == FormKind::kContent};
    if (found.contains(token.word) || vocabulary.count(form) == 0) continue;
    const std::uint64_t articles = vocabulary.counts(token).articles;
    found[token.word] = {token.word, token.is_content, articles};
    if (articles > 0) top.offer({raw(token.word), static_cast<float>(articles)});
  }
  std::vector<CommonWord> words;
  for (const Match match : std::move(top).take()) words.push_back(found[WordId{match.id}]);
  return words;
}

}  // namespace freshet
