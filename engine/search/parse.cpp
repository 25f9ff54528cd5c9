#include "engine/search/parse.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "engine/search/variants.hpp"
#include "operators/primitives/sort.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "operators/word_variants.hpp"

namespace freshet {
namespace {

// These bound the work of a query that is a whole page.
constexpr std::size_t kMaxTerms = 128;
constexpr std::size_t kMaxRespellings = 8;

// In letters. A shorter name with a typo is more likely another word than another title.
constexpr std::size_t kLettersOfALongName = 8;
// Nearly every shorter run of letters is one edit from some word, or two.
constexpr std::size_t kShortestRespelt = 4;
constexpr std::size_t kShortestRespeltTwice = 7;
// People seldom mistype a first letter, and "covid" is not "Ovid".
constexpr std::size_t kShortestWithWrongStart = 6;

bool has_digit(std::string_view word) { return kDigits.find(word) < word.size(); }
bool is_bare(const TypedWord& word) { return word.quote == 0 && !word.is_prefix; }

bool start_alike(std::string_view typed, std::string_view meant) {
  const std::string a = plain_letters(typed);
  const std::string b = plain_letters(meant);
  std::size_t in_a = 0;
  std::size_t in_b = 0;
  return !a.empty() && !b.empty() && next_code_point(a, in_a) == next_code_point(b, in_b);
}

class QueryParser {
 public:
  QueryParser(const Reader& reader, TypedQuery typed)
      : reader_(reader), typed_(std::move(typed)), query_{.bm25{reader.articles.count(), reader.vocabulary.tokens()}} {
    if (!typed_.is_page) variants_.emplace(reader);
    for (const TypedWord& word : typed_.words) {
      if (word.exclusion == 0) words_.push_back(word);
    }
  }

  ParsedQuery parse() && {
    gather_exclusions();
    if (std::ranges::none_of(words_, &TypedWord::is_prefix)) {
      query_.titles = titles_named(reader_, query_.excluded.empty() ? std::string(typed_.text) : joined_words(words_));
    }
    join_neighbours();
    find_unknown();
    if (query_.unknown.empty()) {
      doubt_parts();
    } else {
      get_past_unknown();
    }
    query_.unknown.insert(query_.unknown.end(), typed_.symbols.begin(), typed_.symbols.end());
    const std::vector<const QueryTerm*> sequence = searched_terms();
    weigh_terms(sequence);
    pair_terms(sequence);
    gather_phrases();
    query_.text = joined_words(words_);
    return std::move(query_);
  }

 private:
  QueryTerm& term_of(const TypedWord& word) {
    const auto [entry, is_new] = terms_.try_emplace({word.text, word.quote != 0, word.is_prefix});
    if (is_new) entry->second = new_term(word);
    return entry->second;
  }

  QueryTerm new_term(const TypedWord& word) const {
    if (word.is_prefix) return prefix_term(reader_, word.text);
    const bool has_variants = variants_ && is_bare(word);
    const auto make = [&] {
      QueryTerm term = query_term(reader_.vocabulary, word.text);
      if (has_variants) variants_->add_to(term, word.text);
      return term;
    };
    const auto kept = reader_.cached(&EpochCaches::query_terms, 2 * hash64(word.text) + (has_variants ? 1 : 0), make);
    // One who asks could choose a token for its hash.
    return kept->token == word.text ? *kept : make();
  }

  QuotedPhrase phrase_of(std::span<const TypedWord> words) {
    QuotedPhrase phrase;
    for (const TypedWord& word : words) {
      phrase.words.push_back(
          {reader_.vocabulary.lemmatizer().term(word.text), term_of({.text = word.text, .quote = 1})});
      phrase.gaps.push_back({.after_punctuation = true});
    }
    return phrase;
  }

  // The words that have each number but 0.
  static std::map<std::size_t, std::vector<TypedWord>> grouped(std::span<const TypedWord> words,
                                                               std::size_t TypedWord::*number) {
    std::map<std::size_t, std::vector<TypedWord>> groups;
    for (const TypedWord& word : words) {
      if (word.*number != 0) groups[word.*number].push_back(word);
    }
    return groups;
  }

  void gather_exclusions() {
    for (const auto& [number, words] : grouped(typed_.words, &TypedWord::exclusion)) {
      query_.excluded.push_back(typed_.exclusions[number - 1]);
      if (words.size() > 1 || words[0].quote != 0) {
        query_.excluded_phrases.push_back(phrase_of(words));
      } else {
        QueryTerm term = term_of(words[0]);
        std::erase_if(term.words, [](QueryTerm::Word word) { return word.share < kSpellingShare; });
        query_.excluded_terms.emplace_back(reader_, term);
      }
    }
  }

  void join_neighbours() {
    for (std::size_t i = 1; variants_ && i < words_.size(); ++i) {
      const TypedWord& first = words_[i - 1];
      const TypedWord& second = words_[i];
      if (is_bare(first) && is_bare(second))
        variants_->add_joined(term_of(first), term_of(second), first.text, second.text);
    }
  }

  void find_unknown() {
    std::set<std::string> seen;
    for (const TypedWord& word : words_) {
      const QueryTerm& term = term_of(word);
      if (term.is_stop_word || occurs(reader_.corpus, term)) continue;
      const std::string written = word.text + (word.is_prefix ? "*" : "");
      if (!seen.insert(written).second) continue;
      query_.unknown.push_back(written);
      if (is_bare(word) && may_be_typos_.size() < kMaxRespellings && !is_digits(word.text) &&
          !is_dictionary_word(reader_, word.text) && reader_.vocabulary.look_up(word.text).kind != Lookup::kRemoved) {
        may_be_typos_.push_back(word.text);
      }
    }
  }

  // Corrects word by word. Unless that gives a title, a title that is one edit from the whole query is the better
  // guess.
  void get_past_unknown() {
    const bool may_be_title = std::ranges::all_of(words_, is_bare);
    if (!query_.titles.empty() && may_be_title) return take_title();
    const std::vector<TypedWord> typed = words_;
    respell_words();
    if (!may_be_title || may_be_typos_.empty()) return;
    if (!query_.corrections.empty()) query_.titles = titles_named(reader_, joined_words(words_));
    const std::size_t letters = count_code_points(joined_words(typed));
    if (!query_.titles.empty() || letters < kShortestRespelt) return;
    if (query_.corrections.size() == query_.unknown.size() && letters <= kLettersOfALongName) return;
    if (!find_mistyped_title(typed)) return;
    words_ = typed;
    take_title();
  }

  // A typo may happen to be a part of some word, or two words. That is less likely than a typo in a long title.
  void doubt_parts() {
    if (!query_.titles.empty() || !std::ranges::all_of(words_, is_bare)) return;
    const auto doubted = std::ranges::find_if(words_, [&](const TypedWord& word) {
      const QueryTerm& term = term_of(word);
      return (term.words.empty() ? !term.runs.empty() : term.words.front().share == kPartShare) &&
             !is_dictionary_word(reader_, word.text);
    });
    if (doubted == words_.end() || words_.size() == 1 || !find_mistyped_title(words_)) return;
    query_.unknown = {doubted->text};
    take_title();
  }

  // One of as many words is preferred.
  bool find_mistyped_title(std::span<const TypedWord> words) {
    const std::string text = joined_words(words);
    std::vector<TitleMatch> near = titles_near(reader_, text, 1);
    const auto text_of = [&](TitleMatch match) { return reader_.articles.text(match.title); };
    if (count_code_points(text) < kShortestWithWrongStart) {
      std::erase_if(near, [&](TitleMatch match) { return !start_alike(text, text_of(match)); });
    }
    const auto differs = [&](TitleMatch match) { return tokens_of(text_of(match)).size() != words.size(); };
    if (!near.empty()) query_.titles = {std::ranges::min(near, {}, differs)};
    return !near.empty();
  }

  // Empty if none is likely. A short word is one edit from some rare one by chance, as "covid" is from "corvid".
  std::string commonest_respelling(std::string_view typo, std::size_t edits) const {
    constexpr std::size_t kLongestShortWord = 5;
    constexpr std::uint64_t kCommonOneIn = 200'000;
    const std::uint64_t least =
        count_code_points(typo) > kLongestShortWord ? 0 : reader_.vocabulary.tokens() / kCommonOneIn;
    for (const Respelling& near : respell(reader_, typo, edits)) {
      if (near.count >= least && start_alike(typo, near.text)) return near.text;
    }
    return {};
  }

  void respell_words() {
    for (const std::string& typo : may_be_typos_) {
      const std::size_t letters = count_code_points(typo);
      if (has_digit(typo) || letters < kShortestRespelt) continue;
      std::string meant = commonest_respelling(typo, 1);
      if (meant.empty() && letters >= kShortestRespeltTwice) meant = commonest_respelling(typo, 2);
      if (meant.empty()) continue;
      query_.corrections.push_back({typo, meant});
      for (TypedWord& word : words_) {
        if (is_bare(word) && word.text == typo) word.text = meant;
      }
    }
  }

  // Searches for the words of the first title, in place of those that were typed.
  void take_title() {
    if (reader_.blocked().bars(reader_.articles.text(query_.titles.front().title))) return;
    std::vector<TypedWord> title =
        split_query(reader_.articles.text(query_.titles.front().title), /*plain=*/true).words;
    const auto is_among = [](std::span<const TypedWord> words, std::string_view wanted) {
      return std::ranges::any_of(words,
                                 [&](const TypedWord& word) { return fold_case(word.text) == fold_case(wanted); });
    };
    std::vector<TypedWord> added = title;
    std::erase_if(added, [&](const TypedWord& word) { return is_among(words_, word.text); });
    // A word that only a redirect has is known after all.
    std::erase_if(query_.unknown, [&](const std::string& word) { return is_among(title, word); });
    query_.corrections.clear();
    for (const std::string& word : query_.unknown) {
      if (!added.empty()) query_.corrections.push_back({word, joined_words(added)});
    }
    words_ = std::move(title);
  }

  // In the order typed. A stop word counts in quotes, as part of a name ("songs by The Who"), or if there is no more.
  std::vector<const QueryTerm*> searched_terms() {
    const auto is_small = [](const TypedWord& word) { return !has_capital(word.text); };
    const bool capitals_tell = std::ranges::any_of(words_, is_small);
    const bool all_stop_words =
        std::ranges::all_of(words_, [&](const TypedWord& word) { return term_of(word).is_stop_word; });
    std::vector<const QueryTerm*> sequence;
    for (const TypedWord& word : words_) {
      const QueryTerm& term = term_of(word);
      const bool is_dropped = term.is_stop_word && count_code_points(word.text) > 1;
      const bool is_name = capitals_tell && !word.starts_sentence && !is_small(word);
      if (!is_dropped || all_stop_words || word.quote != 0 || is_name) sequence.push_back(&term);
    }
    return sequence;
  }

  void weigh_terms(std::span<const QueryTerm* const> sequence) {
    std::map<std::string_view, QueryTerm> by_key;
    for (const QueryTerm* typed : sequence) {
      if (!by_key.contains(typed->key) && !occurs(reader_.corpus, *typed)) {
        query_.full_weight += typed->is_stop_word ? 0 : query_.bm25.weight(0);
        continue;
      }
      QueryTerm& term = by_key.try_emplace(typed->key, *typed).first->second;
      term.weight += query_.bm25.weight(term.articles);
    }
    for (auto& entry : by_key) query_.terms.push_back(std::move(entry.second));
    std::ranges::stable_sort(query_.terms, std::greater(), &QueryTerm::weight);
    query_.terms.resize(std::min(query_.terms.size(), kMaxTerms));
    for (const QueryTerm& term : query_.terms) {
      query_.full_weight += term.weight;
      query_.lists.emplace_back(reader_, term);
    }
  }

  void pair_terms(std::span<const QueryTerm* const> sequence) {
    std::map<std::string_view, std::uint32_t> numbers;
    for (const QueryTerm& term : query_.terms) numbers.emplace(term.key, static_cast<std::uint32_t>(numbers.size()));
    for (std::size_t i = 1; i < sequence.size(); ++i) {
      const auto first = numbers.find(sequence[i - 1]->key);
      const auto second = numbers.find(sequence[i]->key);
      if (first != numbers.end() && second != numbers.end()) query_.pairs.emplace_back(first->second, second->second);
    }
    sort_distinct(query_.pairs);
  }

  void gather_phrases() {
    std::set<std::string> phrases;
    std::set<std::string> tokens;
    for (const auto& [number, words] : grouped(words_, &TypedWord::quote)) {
      if (phrases.insert(joined_words(words)).second) query_.phrases.push_back(phrase_of(words));
      for (const TypedWord& word : words) {
        if (tokens.insert(word.text).second) query_.quoted_terms.emplace_back(reader_, term_of(word));
      }
    }
  }

  const Reader& reader_;
  const TypedQuery typed_;
  std::optional<Variants> variants_;  // A page has too many words for that.
  std::vector<TypedWord> words_;      // Those that are not excluded, as corrected so far.
  std::vector<std::string> may_be_typos_;
  std::map<std::tuple<std::string, bool, bool>, QueryTerm> terms_;  // By token, and whether it is quoted or a prefix.
  ParsedQuery query_;
};

}  // namespace

ParsedQuery parse_query(const Reader& reader, TypedQuery typed) {
  return QueryParser(reader, std::move(typed)).parse();
}

}  // namespace freshet
