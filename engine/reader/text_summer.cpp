#include "engine/reader/text_summer.hpp"

#include <algorithm>
#include <utility>

#include "operators/algebra/kernels.hpp"
#include "operators/primitives/hash.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

// Their vectors take about 30 MB, and nearly every form that recurs in running text is among them.
constexpr std::size_t kMostKeptForms = 100'000;

}  // namespace

TextSummer::TextSummer(const Reader& reader, WordSpace space, Guess guess)
    : reader_(reader),
      space_(space),
      guess_(std::move(guess)),
      words_(reader.vectors.words(space)),
      summer_(std::min<std::size_t>(reader.vectors.width(), reader.settings.dimensions),
              reader.vocabulary.lemmatizer().language(), reader.vectors.rarity(kNo<WordId>, false), kMostKeptForms) {}

bool TextSummer::sum(std::string_view text, std::span<const Token> tokens, std::span<float> unit) {
  tokens_.assign(tokens.begin(), tokens.end());  // A guess splits other texts.
  for (const Token& token : tokens_) {
    // By hash, since comparing a form with its first occurrence would wait for memory.
    summer_.add(hash64(token.in(text)), [&] { return describe(token.in(text)); });
  }
  return summer_.finish(unit);
}

std::optional<TokenFacts> TextSummer::describe(std::string_view token) {
  const Vocabulary& vocabulary = reader_.vocabulary;
  const auto [kind, word] = vocabulary.look_up(token);
  if (kind == Lookup::kRemoved) return std::nullopt;
  const bool is_stop_word = kind == Lookup::kStopWord;
  const float rarity = reader_.vectors.rarity(word, is_stop_word);
  if (is_stop_word) return TokenFacts{vocabulary.lemmatizer().term(to_nfc(token)), is_stop_word, rarity};
  return TokenFacts{
      kind == Lookup::kWord ? std::string(vocabulary.lemma(word)) : vocabulary.lemmatizer().lemma(to_nfc(token)),
      is_stop_word, rarity, meaning_of(word, token)};
}

UnitVector TextSummer::meaning_of(WordId word, std::string_view token) {
  if (const auto stored = words_.find(raw(word))) return stored->unit;
  std::optional<std::vector<float>> vector;
  if (reader_.vocabulary.has_vector(word)) {
    vector = reader_.vectors.of_word(space_, word);
  } else if (guess_) {
    vector = guess_(token);
  }
  if (!vector) return {};
  std::vector<Half>& meaning = unstored_[std::string(token)];
  meaning.resize(vector->size());
  scale(*vector, 1, meaning);
  return {std::as_bytes(std::span(meaning))};
}

}  // namespace freshet
