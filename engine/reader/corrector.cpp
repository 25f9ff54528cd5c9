#include "engine/reader/corrector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "operators/text/limits.hpp"
#include "operators/text/spelling.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"
#include "operators/title_terms.hpp"
#include "operators/word_variants.hpp"

namespace freshet {
namespace {

// In letters. Nearly every shorter run of them is two edits from some word, and a longer text has too many edits to
// try.
constexpr std::size_t kShortestWithTwoEdits = 6;
constexpr std::size_t kLongestTitleWithTwoEdits = 16;
constexpr std::size_t kLongestWithOneEdit = 48;

// Names in Latin letters turn up in every language.
std::u32string letters_of(const Reader& reader) { return alphabet_of(reader.settings.language) + alphabet_of("en"); }

// Calls visit() for the views' index of spellings, and for one of the words that have got a vector since.
template <class Visit>
void for_each_spelling_index(const Reader& reader, Visit visit) {
  const std::optional<SpellingIndex> stored = reader.vectors.spellings();
  if (stored) visit(*stored);
  visit(*reader.cached(&EpochCaches::new_spellings, 0, [&] {
    return SpellingIndex(
        stored ? reader.vectors.new_words() : reader.vocabulary.with_vectors(),
        [&](std::uint32_t word) { return reader.vocabulary.lemma(WordId{word}); }, std::pmr::new_delete_resource());
  }));
}

std::vector<std::string> suggest_words(const Reader& reader, std::string_view token) {
  std::vector<std::string> words;
  for (const Respelling& near : respell(reader, token)) {
    if (words.size() == kSuggestions) break;
    if (!reader.vocabulary.has_vector(near.word)) continue;
    std::string shown = reader.vocabulary.display(near.word);
    if (std::ranges::count(words, shown) == 0) words.push_back(std::move(shown));
  }
  return words;
}

std::string key_of_name(std::string_view text) { return text.size() > kMaxTitleBytes ? std::string() : name_key(text); }

std::vector<TitleMatch> best_first(const Articles& articles, std::vector<TitleMatch> matches) {
  std::ranges::sort(matches, std::greater(), [&](TitleMatch match) {
    const auto article = articles.resolve(match.title);
    return std::tuple(match.likeness, article ? articles.length(*article) : 0, articles.text(match.title));
  });
  return matches;
}

}  // namespace

std::vector<Respelling> respell(const Reader& reader, std::string_view token, std::size_t most_edits) {
  const Vocabulary& vocabulary = reader.vocabulary;
  const std::size_t letters = count_code_points(token);
  if (letters > kLongestWithOneEdit) return {};
  std::vector<Respelling> found;
  // Edits are made up and looked up, which needs no index and finds every inflection.
  for_each_edit(to_lower(token), letters_of(reader), [&](std::string_view edited) {
    const std::uint64_t count = vocabulary.count_as_written(edited) + vocabulary.count_as_written(capitalize(edited));
    if (count == 0) return;
    const auto [kind, word] = vocabulary.look_up(edited);
    if (kind != Lookup::kRemoved)
      found.push_back({std::string(edited), kind == Lookup::kWord ? word : kNo<WordId>, 1, count});
  });
  const auto lemma_of = [&](std::uint32_t word) { return vocabulary.lemma(WordId{word}); };
  const std::string lemma = vocabulary.lemmatizer().lemma(token);
  const auto add_lemmas = [&](const SpellingIndex& index) {
    for (const auto [id, edits] : index.within(letters < kShortestWithTwoEdits ? 1 : 2, lemma, lemma_of)) {
      const WordId word{id};
      if (lemma.empty() || !vocabulary.has_vector(word) || std::ranges::count(found, word, &Respelling::word) > 0)
        continue;
      found.push_back({vocabulary.display(word), word, edits, vocabulary.count(word)});
    }
  };
  if (most_edits > 1) for_each_spelling_index(reader, add_lemmas);
  std::erase_if(found, [&](const Respelling& near) { return reader.blocked().bars(near.text); });
  std::ranges::sort(found, {}, [](const Respelling& near) {
    return std::tuple(near.edits, ~near.count, std::string_view(near.text));
  });
  return found;
}

bool is_dictionary_word(const Reader& reader, std::string_view token) {
  const Lemmatizer& lemmatizer = reader.vocabulary.lemmatizer();
  const Morphology& morphology = lemmatizer.morphology();
  const auto is_listed_word = [&](const std::string& word) {
    return std::ranges::max(morphology.entry(word).weights) > 0 || !morphology.lemmas_of(word).empty() ||
           !morphology.forms_of(word).empty();
  };
  return !lemmatizer.lemma(token).empty() && std::ranges::any_of(lemmatizer.possible_lemmas(token), is_listed_word);
}

std::vector<Match> words_spelt_like(const Reader& reader, std::string_view lemma, std::size_t count) {
  Top top(count, reader.vocabulary.order());
  for_each_spelling_index(reader, [&](const SpellingIndex& index) {
    for (const Match match : index.alike(lemma, count)) {
      if (reader.vocabulary.has_vector(WordId{match.id})) top.offer(match);
    }
  });
  return std::move(top).take();
}

WordId require_word(const Reader& reader, std::string_view written) {
  if (written.size() > kMaxWordBytes) {
    throw NotFound(fmt::format("no word has more than {} bytes", kMaxWordBytes), {}, ErrorCode::kUnknownWord);
  }
  const std::string token = one_token(written);
  const auto [kind, word] = is_blank(token) ? Lookup() : reader.vocabulary.look_up(token);
  if (kind == Lookup::kWord) return word;
  if (kind == Lookup::kRemoved) {
    throw NotFound(fmt::format("the word \"{}\" has been removed", written), {}, ErrorCode::kRemovedWord);
  }
  if (kind == Lookup::kStopWord) {
    std::vector<std::string> acronyms;  // "US" for "us".
    for (const WordId other : reader.vocabulary.in_any_case(token)) {
      if (reader.vocabulary.has_vector(other) && !reader.blocked().bars(other))
        acronyms = {reader.vocabulary.display(other)};
    }
    throw NotFound(fmt::format("\"{}\" is a stop word, a number or a single letter, and has no vector", written),
                   std::move(acronyms), ErrorCode::kStopWord);
  }
  throw NotFound(fmt::format("unknown word \"{}\"", written), suggest_words(reader, token), ErrorCode::kUnknownWord);
}

WordId require_word_with_vector(const Reader& reader, std::string_view written) {
  const std::optional<WordId> word = reader.vocabulary.find(written);
  if (!word || !reader.vocabulary.has_vector(*word)) throw_without_vector(reader, written);
  return *word;
}

void throw_without_vector(const Reader& reader, std::string_view written) {
  const std::uint32_t least = reader.settings.min_count;
  if (written.size() <= kMaxWordBytes && tokens_of(written).size() > 1) {
    throw NotFound(
        fmt::format("\"{}\" has no vector: neither it nor any of its words has the store's `min_count` of {}", written,
                    least),
        {}, ErrorCode::kRareWord);
  }
  const std::uint64_t count = reader.vocabulary.count(require_word(reader, written));
  throw NotFound(
      fmt::format("\"{}\" has no vector: its count is {}, and the store's `min_count` is {}", written, count, least),
      suggest_words(reader, one_token(written)), ErrorCode::kRareWord);
}

std::vector<Term> require_terms(const Reader& reader, std::string_view text) {
  if (is_one_word(text)) return {{require_word(reader, one_token(text)), 1}};
  std::vector<Term> terms = reader.vocabulary.terms(text);
  if (terms.empty())
    throw NotFound("the text has only numbers, single letters, stop words, and words that no article has", {},
                   ErrorCode::kUnknownWord);
  return terms;
}

std::vector<TitleMatch> titles_named(const Reader& reader, std::string_view text) {
  const std::string key = key_of_name(text);
  if (key.empty()) return {};
  std::vector<TitleMatch> matches;
  for (const TitleId id : reader.articles.titles_keyed(key)) {
    const std::string_view title = reader.articles.text(id);
    const bool is_exact = title == normalize_title(text, true) || title == normalize_title(text);
    const Likeness near =
        fold_case(title) == fold_case(normalize_title(text)) ? Likeness::kAnyCase : Likeness::kLetters;
    matches.push_back({id, is_exact ? Likeness::kExact : near});
  }
  return best_first(reader.articles, std::move(matches));
}

std::vector<TitleMatch> titles_near(const Reader& reader, std::string_view text, std::size_t edits) {
  const std::string key = key_of_name(text);
  const std::size_t letters = count_code_points(key);
  if (key.empty() || letters > kLongestWithOneEdit) return {};
  if (edits > 1 && (letters < kShortestWithTwoEdits || letters > kLongestTitleWithTwoEdits)) return {};
  const std::u32string alphabet = letters_of(reader) + U"0123456789";
  std::set<TitleId> titles;
  const VisitText add_edits_of = [&](std::string_view start) {
    for_each_edit(start, alphabet, [&](std::string_view edited) {
      for (const TitleId title : reader.articles.titles_keyed(edited)) titles.insert(title);
    });
  };
  if (edits == 1) add_edits_of(key);
  if (edits > 1) for_each_drop_or_swap(key, add_edits_of);
  std::vector<TitleMatch> matches;
  for (const TitleId title : titles) {
    if (!reader.blocked().bars(reader.articles.text(title))) matches.push_back({title, Likeness::kTypo});
  }
  return best_first(reader.articles, std::move(matches));
}

}  // namespace freshet
