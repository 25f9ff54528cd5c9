#include "engine/query/guess.hpp"

#include <cmath>

#include "engine/query/words.hpp"
#include "engine/workers.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/language/languages.hpp"
#include "operators/text/subwords.hpp"

namespace freshet {
namespace {

struct WordSubwords {
  std::vector<WordId> words;
  SubwordIndex index;
};

std::vector<Match> words_alike(const State& state, std::string_view lemma, std::size_t count) {
  const auto& all = state.memo.get<WordSubwords>([&] {
    std::vector<WordId> words;
    std::vector<std::string_view> lemmas;
    state.catalogue.for_each_word([&](WordId word, const WordEntry& entry) {
      if (entry.count < state.settings.min_count) return;
      words.push_back(word);
      lemmas.push_back(state.catalogue.words().text(word));
    });
    return WordSubwords{std::move(words), SubwordIndex(lemmas)};
  });
  std::vector<Match> alike = all.index.alike(lemma, count);
  for (Match& match : alike) match.id = raw(all.words[match.id]);
  return alike;
}

std::vector<float> mean_of_neighbours(const State& state, const WordModel& model, const Lexicon& lexicon,
                                      std::uint32_t node, bool deep) {
  // What a neighbour weighs that has no vector of its own.
  constexpr float kSecondHand = 0.6F;
  std::vector<float> sum(state.settings.dimensions);
  for (const auto [neighbour, weight] : lexicon.edges(node)) {
    const std::string_view lemma = lexicon.lemma(neighbour);
    const std::optional<WordId> word = state.catalogue.words().find(lemma);
    if (word && has_vector(state, *word)) {
      add_scaled(model.vector({{{*word, 1}}}), weight, sum);
    } else if (is_phrase_key(lemma)) {
      add_scaled(model.vector(terms_of(state, lemma)), kSecondHand * weight, sum);
    } else if (deep) {
      add_scaled(mean_of_neighbours(state, model, lexicon, neighbour, false), kSecondHand * weight, sum);
    }
  }
  normalize(sum);
  return sum;
}

}  // namespace

std::vector<float> vector_from_lexicons(const State& state, const WordModel& model, std::string_view entry, bool deep) {
  std::vector<float> sum(state.settings.dimensions);
  for (const AttachedLexicon& attached : state.lexicons) {
    const Lexicon lexicon = attached.graph();
    if (const auto node = lexicon.find(entry)) {
      add_scaled(mean_of_neighbours(state, model, lexicon, *node, deep), attached.weight, sum);
    }
  }
  normalize(sum);
  return sum;
}

std::vector<float> vector_from_spelling(const State& state, const WordModel& model, std::string_view lemma) {
  constexpr std::size_t kAlikeWords = 10;
  constexpr float kSharpness = 6;  // So that a close match outweighs the rest.
  // One slip of the finger spoils many runs of letters, and in a shorter word it makes another word.
  constexpr std::size_t kShortestMistyped = 6;
  constexpr float kMistypedScore = 0.8F;

  std::vector<Match> alike;
  std::optional<WordId> meant;
  // For the first guess of an epoch, each of the two has an index to build.
  in_parallel(
      on_workers, [&] { alike = words_alike(state, lemma, kAlikeWords); },
      [&] { meant = lemma.size() >= kShortestMistyped ? commonest_one_slip_from(state, lemma) : std::nullopt; });
  if (meant) alike.push_back({raw(*meant), kMistypedScore});
  std::vector<float> sum(state.settings.dimensions);
  float best = 0;
  for (const Match match : alike) best = std::max(best, match.score);
  for (const auto [word, score] : alike) {
    add_scaled(model.vector({{{WordId{word}, 1}}}), std::pow(score / best, kSharpness), sum);
  }
  scale(sum, std::min(best, 1.0F) * inverse_length(sum), sum);
  return sum;
}

}  // namespace freshet
