#include "engine/substitution/contextualise.hpp"

#include <algorithm>
#include <cmath>

#include "engine/reader/corrector.hpp"
#include "engine/similarity/neighbors.hpp"
#include "engine/substitution/collocation.hpp"
#include "engine/substitution/context_sample.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet::substitution {
namespace {

/// Occurrences of a word among which those like the sentence are sought, and the share that is taken. A sense of a few
/// percent fills it.
constexpr std::size_t kContextSample = 2000;
constexpr float kContextShare = 0.025F;
/// What the like occurrences and the sentence's words weigh, where the word's own vector weighs 1. With more, different
/// words become hard to compare.
constexpr float kShiftWeight = 0.5F;
constexpr float kCluesWeight = 0.35F;

/// The sum of the words around the target, in which those count most that the corpus often has beside it.
std::vector<float> clues_of(const Reader& reader, const MarkedContext& context, WordId target) {
  constexpr float kLeastWeight = 0.5F;
  const VectorSpace dense = reader.vectors.words(WordSpace::kDense);
  std::vector<ContextWord> clues = context_words(reader, context);
  std::erase_if(clues, [&](ContextWord clue) { return clue.word == target || !dense.find(raw(clue.word)); });
  std::vector<WordId> words;
  for (const ContextWord clue : clues) words.push_back(clue.word);
  const std::vector<OffsetCounts> counts = Cooccurrences(reader, words).near(target);
  std::vector<float> sum(dense.centre().size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const float weight = (kLeastWeight + std::max(association_of(counts[i]), 0.0F)) *
                         std::sqrt(reader.vocabulary.idf(words[i]) / static_cast<float>(clues[i].distance));
    add_scaled(dense.find(raw(words[i]))->unit, weight, sum);
    add_scaled(dense.centre(), -weight, sum);
  }
  normalize(sum);
  return sum;
}

/// A word in its context, as three vectors of unit length or zero.
class WordInContext {
 public:
  WordInContext(const Reader& reader, const MarkedContext& context, WordSpace space) {
    const WordId target = require_word_with_vector(reader, context.sentence.target);
    const Casing casing = casing_of(reader, target, marks_name(reader, context));
    const auto sample = ContextSample::of(reader, target, casing, kContextSample);
    // The lexicons know a name that is also a common word only as that word.
    own_ = casing == Casing::kCapital ? sample->concordance().vector() : reader.vectors.of_word(space, target);
    clues_ = clues_of(reader, context, target);
    shift_ = sample->shift(sample->lines_like(clues_, kContextShare));
    for (std::vector<float>* part : {&own_, &clues_, &shift_}) part->resize(reader.settings.dimensions);
    normalize(own_);
  }

  std::vector<float> vector() const { return sum(1, kShiftWeight, kCluesWeight); }

  /// Where its neighbours are sought. Those of the commonest sense are so near to the word that they would still come
  /// first, so the word counts for less where the like occurrences agree with the clues far more than with it. The
  /// clues themselves are left out, since they would bring their own neighbours.
  std::vector<float> direction() const {
    constexpr float kUsualMargin = 0.45F;
    constexpr float kSteepness = 3;
    constexpr float kLeastOwnWeight = 0.45F;
    constexpr float kShiftWeightAlone = 0.6F;
    const float margin = dot(shift_, clues_) - dot(shift_, own_);
    return sum(std::clamp(1 - kSteepness * (margin - kUsualMargin), kLeastOwnWeight, 1.0F), kShiftWeightAlone, 0);
  }

 private:
  std::vector<float> sum(float own_weight, float shift_weight, float clues_weight) const {
    std::vector<float> total(own_.size());
    add_scaled(own_, own_weight, total);
    add_scaled(shift_, shift_weight, total);
    add_scaled(clues_, clues_weight, total);
    normalize(total);
    return total;
  }

  std::vector<float> own_;
  std::vector<float> clues_;
  std::vector<float> shift_;  // What sets the occurrences that are like the context apart.
};

bool uses_occurrences(WordSpace space, SubstitutionMethod method) {
  return is_stored(space) && method != SubstitutionMethod::kPucci;
}

}  // namespace

std::vector<float> unit_vector(const WordModel& model, WordId word) {
  std::vector<float> vector = model.vector(std::array{Term{word, 1}});
  normalize(vector);
  return vector;
}

std::vector<float> pucci_vector(const Reader& reader, const MarkedContext& context, std::optional<WordId> target,
                                WordSpace space) {
  const auto model = word_model(reader, space);
  std::vector<float> sum = target ? unit_vector(*model, *target) : model->vector({});
  for (const ContextWord word : sentence_words(reader, context, space)) {
    add_scaled(unit_vector(*model, word.word), pucci_weight(word), sum);
  }
  normalize(sum);
  return sum;
}

std::vector<float> vector_in_context(const Reader& reader, const MarkedContext& context, WordSpace space,
                                     SubstitutionMethod method) {
  if (uses_occurrences(space, method)) return WordInContext(reader, context, space).vector();
  return pucci_vector(reader, context, require_word_with_vector(reader, context.sentence.target), space);
}

}  // namespace freshet::substitution

namespace freshet {

std::vector<float> Snapshot::context_vector(const MarkedText& sentence, WordSpace space,
                                            SubstitutionMethod method) const {
  const Reader reader(*this);
  return word_model(reader, space)
      ->published(vector_in_context(reader, substitution::read_context(sentence), space, method));
}

std::vector<ScoredWord> Snapshot::context_neighbors(const MarkedText& sentence, const WordQuery& query,
                                                    SubstitutionMethod method) const {
  const substitution::MarkedContext context = substitution::read_context(sentence);
  // The direction leans toward the sentence's own words, which would otherwise come back as neighbours.
  std::vector<std::string> blocked = query.blocked;
  if (substitution::uses_occurrences(query.space, method)) {
    const Reader reader(*this);
    const std::optional<WordId> target = reader.vocabulary.find(context.sentence.target);
    for (const substitution::ContextWord clue : context_words(reader, context)) {
      if (clue.word != target) blocked.push_back(reader.vocabulary.display(clue.word));
    }
  }
  const Reader reader(*this, blocked);
  const std::vector<float> direction = substitution::uses_occurrences(query.space, method)
                                           ? substitution::WordInContext(reader, context, query.space).direction()
                                           : vector_in_context(reader, context, query.space, method);
  return neighbors_of(reader, *word_model(reader, query.space, query.exact), direction,
                      std::array{std::string_view(context.sentence.target)}, query);
}

}  // namespace freshet
