#include <fmt/core.h>

#include "engine/query/word_model.hpp"
#include "engine/query/words.hpp"
#include "engine/store/state.hpp"
#include "engine/substitution/substitute.hpp"
#include "pipelines/evaluation/subject.hpp"
#include "pipelines/export/vocabulary.hpp"

namespace freshet::evaluation {
namespace {

/// Sentiment and analogies hold tens of thousands of vectors in memory, and a concept space has a dimension for each
/// article.
constexpr std::size_t kMaxDimensions = 16'384;

class StoreSubject final : public Subject {
 public:
  StoreSubject(Snapshot snapshot, StoreChoices choices)
      : snapshot_(std::move(snapshot)),
        state_(State::of(snapshot_)),
        choices_(choices),
        model_(word_model(state_, choices.space)) {}

  std::optional<float> similarity(std::string_view a, std::string_view b) const override {
    const std::vector<Term> first = known_terms(a);
    const std::vector<Term> second = known_terms(b);
    if (first.empty() || second.empty()) return std::nullopt;
    return model_->similarity(first, second);
  }

  std::vector<float> word_vector(std::string_view word) const override {
    const std::vector<Term> terms = known_terms(word);
    return terms.empty() ? std::vector<float>() : vector_of(terms);
  }

  vectors::WordVectors frequent_words(std::size_t count) const override {
    vectors::WordVectors frequent;
    for (const WordId word : exports::vocabulary(state_)) {
      if (frequent.words.size() == count) break;
      const std::vector<float> vector = vector_of({{word, 1}});
      frequent.dimensions = vector.size();
      frequent.words.emplace_back(state_.catalogue.words().text(word));
      frequent.values.insert(frequent.values.end(), vector.begin(), vector.end());
    }
    frequent.normalize_rows();
    return frequent;
  }

  std::optional<std::string> headword(std::string_view word) const override {
    const std::optional<WordId> found = find_word(state_, word);
    return found ? std::optional(std::string(state_.catalogue.words().text(*found))) : std::nullopt;
  }

  std::vector<std::string> substitutes(const Target& target, std::size_t count) const override {
    std::vector<std::string> lemmas;
    try {
      for (Substitute& each : snapshot_.substitute(sentence_of(target), query_of(target, count))) {
        lemmas.push_back(std::move(each.lemma));
      }
    } catch (const NotFound&) {
      // The item goes unanswered, which `covered` shows.
    }
    return lemmas;
  }

  std::vector<float> fits(const Target& target, std::span<const std::string> candidates) const override {
    try {
      return score_substitutes(snapshot_, sentence_of(target), query_of(target, candidates.size()), candidates);
    } catch (const NotFound&) {
      return std::vector<float>(candidates.size());
    }
  }

 private:
  /// Of a word or a text: those that have a vector.
  std::vector<Term> known_terms(std::string_view text) const {
    const std::optional<WordId> word = find_word(state_, text);
    std::vector<Term> terms = word ? std::vector<Term>{{*word, 1}} : terms_of(state_, text);
    std::erase_if(terms, [&](Term term) { return state_.catalogue.word(term.word).count < state_.settings.min_count; });
    return terms;
  }

  std::vector<float> vector_of(const std::vector<Term>& terms) const {
    std::vector<float> vector = model_->vector(terms);
    if (vector.size() > kMaxDimensions) {
      throw UsageError(fmt::format("this task takes up to {} dimensions, and the space has {}; try --space nesa",
                                   kMaxDimensions, vector.size()));
    }
    return vector;
  }

  MarkedText sentence_of(const Target& target) const {
    if (choices_.hide_sentence) return {target.lemma, 0, target.lemma.size()};
    if (target.sentence.text.empty()) {
      throw UsageError("a gold file has no sentences: give the task's XML file as well, or --hide-sentence");
    }
    return target.sentence;
  }

  SubstituteQuery query_of(const Target& target, std::size_t count) const {
    return {.count = count, .method = choices_.method, .pos = target.pos, .lemma = target.lemma};
  }

  Snapshot snapshot_;
  const State& state_;
  StoreChoices choices_;
  std::unique_ptr<WordModel> model_;
};

}  // namespace

std::unique_ptr<Subject> store_subject(Snapshot snapshot, StoreChoices choices) {
  return std::make_unique<StoreSubject>(std::move(snapshot), choices);
}

}  // namespace freshet::evaluation
