#include "engine/substitution/target_vectors.hpp"

#include <cmath>

#include "engine/similarity/text_encoder.hpp"
#include "engine/substitution/context_sample.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet::substitution {
namespace {

/// Occurrences of the target among which those like the sentence are sought.
constexpr std::size_t kUseSample = 160;
constexpr float kLikeShare = 0.1F;
/// A word of the sentence weighs this much, times its IDF over its distance to this power.
constexpr float kClueWeight = 0.13F;
constexpr float kCluePower = 0.7F;

void read_clues(const Request& request, std::optional<WordId> own, TargetVectors& vectors) {
  const Reader& reader = request.reader;
  for (const auto [word, distance, is_before] : sentence_words(reader, request.context)) {
    if (word == own) continue;
    const float weight = kClueWeight * std::pow(reader.vocabulary.idf(word) / static_cast<float>(distance), kCluePower);
    vectors.target.clues.push_back({reader.vocabulary.lemma(word), weight});
    if (const UnitVector vector = vector_in(reader, vectors.space, word); !vector.empty()) {
      add_scaled(vector, weight, vectors.target.context);
      add_scaled(vector_in(reader, WordSpace::kDense, word), 1, vectors.clues.emplace_back(reader.vectors.width()));
    }
  }
  normalize(vectors.target.context);
}

void read_word(const Request& request, WordId word, TargetVectors& vectors) {
  const Reader& reader = request.reader;
  const Casing casing = casing_of(reader, word, request.is_name);
  const auto sample = ContextSample::of(reader, word, casing, kUseSample);
  if (casing == Casing::kAny) {
    add_scaled(vector_in(reader, WordSpace::kDense, word), 1, vectors.own_dense);
  } else {
    vectors.own_dense = sample->concordance().vector();
  }
  if (request.is_name) {
    vectors.own = vectors.own_dense;
  } else {
    add_scaled(vector_in(reader, vectors.space, word), 1, vectors.own);
  }
  vectors.topic = sample->topic_of(context_words(reader, request.context));
  vectors.target.use = sample->shift(sample->lines_like(vectors.topic, kLikeShare));
}

void read_phrase(const Request& request, TargetVectors& vectors) {
  const std::string& written = request.context.sentence.target;
  if (request.reader.vocabulary.phrase(written).size() < 2) return;
  auto vector = TextEncoder(request.reader, {.space = WordSpace::kDense}).find(written);
  if (!vector) return;
  vector->resize(vectors.own.size());
  vectors.own = vectors.own_dense = *std::move(vector);
}

}  // namespace

TargetVectors read_target(const Request& request) {
  const WordSpace space = request.is_name ? WordSpace::kDense : WordSpace::kRetrofit;
  const std::vector<float> zeros(request.reader.vectors.width());
  const auto vector_of = [&request, space](std::string_view word) {
    return vector_in(request.reader, space, request.word_of(word));
  };
  TargetVectors vectors{
      space, {request.context.sentence, request.lexeme, {}, zeros, zeros, vector_of}, zeros, zeros, zeros};
  const auto word = request.is_name ? request.reader.vocabulary.find(request.context.sentence.target)
                                    : request.word_of(request.lexeme.lemma);
  read_clues(request, word, vectors);
  if (vector_in(request.reader, WordSpace::kDense, word).empty()) {
    read_phrase(request, vectors);
  } else {
    read_word(request, *word, vectors);
  }
  return vectors;
}

UnitVector vector_in(const Reader& reader, WordSpace space, std::optional<WordId> word) {
  const auto stored = word ? reader.vectors.words(space).find(raw(*word)) : std::nullopt;
  return stored ? stored->unit : UnitVector{};
}

}  // namespace freshet::substitution
