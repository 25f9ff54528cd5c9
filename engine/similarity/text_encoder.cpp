#include "engine/similarity/text_encoder.hpp"

#include <algorithm>
#include <cmath>

#include "engine/reader/corrector.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/language/languages.hpp"
#include "operators/text/limits.hpp"

namespace freshet {
namespace {

// The words of one text that get a guessed vector. A guess takes a millisecond, and further words count as unknown.
constexpr std::size_t kMostGuesses = 32;

}  // namespace

TextEncoder::TextEncoder(const Reader& reader, const WordQuery& query)
    : reader_(reader),
      space_(query.space),
      guesses_(query.guess),
      tags_(reader, query),
      model_(word_model(reader, query.space, query.exact)),
      phrases_(reader, query.space, query.guess) {
  if (!is_stored(space_) && (guesses_ || !tags_.passes_all())) {
    throw UsageError("`guess` and `tag` need the space retrofit or dense");
  }
}

std::optional<std::vector<float>> TextEncoder::find(std::string_view written) const {
  return is_one_word(written) ? of_token(one_token(written)) : of_text(written);
}

std::optional<std::vector<float>> TextEncoder::encode(std::string_view text) const {
  std::size_t tried = 0;
  TextSummer summer(reader_, space_, [&](std::string_view token) {
    return guesses_ && ++tried <= kMostGuesses ? guess(token) : std::nullopt;
  });
  std::vector<float> vector(reader_.settings.dimensions);
  return encode(text, summer, vector) ? std::optional(std::move(vector)) : std::nullopt;
}

bool TextEncoder::encode(std::string_view text, TextSummer& summer, std::span<float> unit) const {
  const std::span<const Token> tokens = tokens_of(text);
  if (tokens.size() > kMaxPhraseTokens && tags_.passes_all()) return summer.sum(text, tokens, unit);
  if (is_term(text)) {
    std::ranges::fill(unit, 0.0F);
    if (const auto vector = find(text)) add_scaled(*vector, inverse_length(*vector), unit);
    if (has_direction(unit) || is_one_word(text)) return has_direction(unit);
  }
  return summer.sum(text, unit);
}

// Whether it is a word or a phrase, and not a short sentence, of which find() would drop the stop words and numbers.
bool TextEncoder::is_term(std::string_view text) const {
  // Looking for a text's occurrences costs many times its sum, and most longer phrases are listed.
  constexpr std::size_t kLongestUnlisted = 3;
  const std::size_t tokens = tokens_of(text).size();
  if (tokens == 1 || !tags_.passes_all()) return true;
  if (text.size() > kMaxTitleBytes) return false;
  const Vocabulary& vocabulary = reader_.vocabulary;
  const Phrase phrase = vocabulary.phrase(text);
  if (!reader_.phrases.find(phrase).empty()) return true;
  const std::optional<ArticleId> article = reader_.articles.find(ArticleName::title(std::string(text)));
  if (article && reader_.articles.length(*article) > tokens) return true;
  const std::string key = phrase_key(vocabulary.lemmatizer().orthography(), text);
  if (std::ranges::any_of(reader_.lexicons,
                          [&](const OpenLexicon& each) { return each.graph.find(key).has_value(); })) {
    return true;
  }
  if (phrase.empty() || tokens > kLongestUnlisted) return false;
  if (!vocabulary.has_vector(phrase.front().word) || !vocabulary.has_vector(phrase.back().word)) return false;
  return tokens == 2 || phrases_.context_of(phrase).occurrences >= reader_.settings.min_count;
}

std::vector<float> TextEncoder::require(std::string_view written) const {
  if (auto vector = is_stored(space_) ? encode(written) : find(written)) return *std::move(vector);
  return model_->vector(require_summands(written));
}

float TextEncoder::similarity(std::string_view a, std::string_view b) const {
  if (!is_stored(space_)) {
    const EncodedText first = model_->encode(require_summands(a));
    return first.cosine_to(model_->encode(require_summands(b)));
  }
  const std::vector<float> first = require(a);
  return cosine_of(first, require(b));
}

std::vector<Term> TextEncoder::require_summands(std::string_view written) const {
  if (is_one_word(written)) return {{require_word_with_vector(reader_, written), 1}};
  return require_terms(reader_, written);
}

std::optional<std::vector<float>> TextEncoder::of_token(std::string_view written) const {
  const std::optional<WordId> word = reader_.vocabulary.find(written);
  std::optional<std::vector<float>> vector;
  if (word && reader_.vocabulary.has_vector(*word)) {
    vector = is_stored(space_) ? phrases_.of_word(*word, written) : model_->vector({{{*word, 1}}});
  } else if (guesses_) {
    vector = guess(written);
  }
  if (!vector || tags_.passes_all()) return vector;
  return within_tags(word ? Phrase{{*word}} : Phrase(), written, *std::move(vector));
}

std::optional<std::vector<float>> TextEncoder::of_text(std::string_view written) const {
  std::vector<float> vector = sum_of_words(written);
  const Phrase phrase = reader_.vocabulary.phrase(written);
  if (is_stored(space_) && written.size() <= kMaxTitleBytes && tokens_of(written).size() <= kMaxPhraseTokens) {
    vector = phrases_.of_phrase(phrase, written, std::move(vector));
  }
  if (!has_direction(vector)) return std::nullopt;
  return tags_.passes_all() ? vector : within_tags(phrase, written, std::move(vector));
}

std::vector<float> TextEncoder::sum_of_words(std::string_view text) const {
  // A guess is of a rare word, which would weigh much if it were as sure as the others.
  constexpr float kGuessWeight = 0.7F;
  const Vocabulary& vocabulary = reader_.vocabulary;
  const std::vector<Term> terms = vocabulary.terms(text);
  std::vector<float> sum = model_->vector(terms);
  if (!guesses_) return sum;
  const auto known = std::ranges::count_if(terms, [&](Term term) { return vocabulary.has_vector(term.word); });
  scale(sum, std::sqrt(static_cast<float>(known)), sum);
  const std::vector<std::string> rare = vocabulary.rarer_than(reader_.settings.min_count, text);
  for (const std::string& word : std::span(rare).first(std::min(rare.size(), kMostGuesses))) {
    if (const auto guessed = guess(word)) add_scaled(*guessed, kGuessWeight, sum);
  }
  normalize(sum);
  return sum;
}

std::optional<std::vector<float>> TextEncoder::guess(std::string_view written) const {
  // The lexicons and an article of that title weigh 1 each. The word's occurrences weigh by the root of their number.
  constexpr float kSpellingWeight = 0.7F;
  constexpr float kOccurrencesWeight = 0.3F;
  const std::string token = one_token(written);
  const auto [kind, word] = reader_.vocabulary.look_up(token);
  if (kind == Lookup::kStopWord || kind == Lookup::kRemoved) return std::nullopt;
  const std::string lemma = reader_.vocabulary.lemmatizer().lemma(token);
  std::vector<float> vector = phrases_.from_lexicons(lemma);
  add_scaled(from_spelling(token, lemma), kSpellingWeight, vector);
  if (kind == Lookup::kWord) {
    const auto [occurrences, context] = phrases_.context_of({{word}});
    add_scaled(context, kOccurrencesWeight * std::sqrt(static_cast<float>(occurrences)), vector);
  }
  phrases_.add_article(token, 1, vector);
  normalize(vector);
  return has_direction(vector) ? std::optional(std::move(vector)) : std::nullopt;
}

// The mean of the words that are spelt most like this one. Its length, up to 1, says how like it they are.
std::vector<float> TextEncoder::from_spelling(std::string_view token, std::string_view lemma) const {
  constexpr std::size_t kAlikeWords = 10;
  constexpr float kSharpness = 6;  // So that a close match outweighs the rest.
  // One typo spoils many runs of letters, and in a shorter word it makes another word.
  constexpr std::size_t kShortestMistyped = 6;
  constexpr float kMistypedScore = 0.8F;
  std::vector<Match> alike = words_spelt_like(reader_, lemma, kAlikeWords);
  if (lemma.size() >= kShortestMistyped) {
    const std::vector<Respelling> near = respell(reader_, token);
    const auto meant =
        std::ranges::find_if(near, [&](const auto& each) { return reader_.vocabulary.has_vector(each.word); });
    if (meant != near.end() && meant->edits <= 1) alike.push_back({raw(meant->word), kMistypedScore});
  }
  std::vector<float> sum(reader_.settings.dimensions);
  float best = 0;
  for (const Match match : alike) best = std::max(best, match.score);
  for (const auto [word, score] : alike) {
    add_scaled(reader_.vectors.of_word(space_, WordId{word}), std::pow(score / best, kSharpness), sum);
  }
  scale(sum, std::min(best, 1.0F) * inverse_length(sum), sum);
  return sum;
}

std::vector<float> TextEncoder::within_tags(const Phrase& phrase, std::string_view written,
                                            std::vector<float> elsewhere) const {
  // With this many occurrences within the tags, they weigh as much as all the others.
  constexpr float kHalfTrustedCount = 3;
  const auto [occurrences, context] = phrases_.context_of(phrase, tags_);
  if (occurrences == 0) tags_.throw_absent(written);
  // No lexicon pulls on this vector, since that would lead back to the sense that most articles have.
  const auto count = static_cast<float>(occurrences);
  return blend(elsewhere, context, count / (count + kHalfTrustedCount));
}

Coverage TextEncoder::coverage(std::string_view text) const {
  const bool needs_vectors = space_ != WordSpace::kEsa && space_ != WordSpace::kEsaGraph && space_ != WordSpace::kNesa;
  Coverage coverage;
  std::size_t tried = 0;
  for (std::string& word : reader_.vocabulary.rarer_than(needs_vectors ? reader_.settings.min_count : 1, text)) {
    const bool is_guessed = guesses_ && ++tried <= kMostGuesses && guess(word);
    (is_guessed ? coverage.guessed : coverage.unknown).push_back(std::move(word));
  }
  return coverage;
}

float Snapshot::similarity(std::string_view a, std::string_view b, const WordQuery& query) const {
  const Reader reader(*this);
  return TextEncoder(reader, query).similarity(a, b);
}

std::vector<float> Snapshot::text_vector(std::string_view text, const WordQuery& query) const {
  const Reader reader(*this);
  WordQuery whole_rows = query;
  whole_rows.exact = query.exact || (query.space == WordSpace::kRi && is_one_word(text));
  const TextEncoder encoder(reader, whole_rows);
  return encoder.model().published(encoder.require(text));
}

Coverage Snapshot::coverage(std::string_view text, const WordQuery& query) const {
  const Reader reader(*this);
  return TextEncoder(reader, query).coverage(text);
}

}  // namespace freshet
