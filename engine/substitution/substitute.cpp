#include "engine/substitution/substitute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/language/built_in.hpp"
#include "engine/query/word_model.hpp"
#include "engine/query/words.hpp"
#include "engine/substitution/ranked.hpp"
#include "engine/substitution/reading.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/substitution/exclusions.hpp"
#include "operators/substitution/fitted_ranker.hpp"
#include "operators/substitution/inflector.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

using namespace substitution;

/// The nearest words that the ranked method weighs beside those of the lexicons.
constexpr std::size_t kNeighbors = 30;

Usage usage_in(const Lemmatizer& lemmatizer, const Sentence& sentence, const SubstituteQuery& query) {
  const auto phrase =
      query.lemma.empty() ? phrase_usage(lemmatizer, built_in_senses(lemmatizer), sentence.target) : std::nullopt;
  if (phrase && (!query.pos || query.pos == phrase->pos)) return *phrase;
  return guess_usage(lemmatizer, sentence, {normal_form(query.lemma), query.pos});
}

/// A question as both methods see it.
class Request {
 public:
  Request(const Snapshot& snapshot, const MarkedText& marked, const SubstituteQuery& query)
      : state(State::of(snapshot)),
        lemmatizer(state.lemmatizer()),
        sentence(read_sentence(marked)),
        usage(usage_in(lemmatizer, sentence, query)),
        dictionary_(built_in_senses(lemmatizer)),
        exclusions_(lemmatizer, dictionary_, sentence, usage, query.blocked) {}
  Request(const Request&) = delete;

  bool may_offer(std::string_view lemma) const {
    if (exclusions_.contains(lemma)) return false;
    return state.removed_words.empty() || !state.removed_words.contains(lemmatizer.lemma(lemma));
  }

  /// Gives a name, which the dictionary lacks, the capitals that the corpus mostly writes it with.
  std::string with_own_capitals(std::string word, std::string_view lemma) const {
    const auto id = dictionary_.find(lemma) ? std::nullopt : find_lemma(state, lemmatizer, lemma);
    const std::vector<WrittenForm> forms = id ? written_forms(state, *id) : std::vector<WrittenForm>();
    const std::string_view usual = forms.empty() ? "" : lemmatizer.bare(forms.front().text);
    return usual != to_lower(usual) && to_lower(usual) == to_lower(word) ? std::string(usual) : word;
  }

  const State& state;
  const Lemmatizer lemmatizer;
  const Sentence sentence;
  const Usage usage;

 private:
  wordnet::Senses dictionary_;
  Exclusions exclusions_;
};

/// Takes lemmas, best first, and keeps those that may be offered and read differently from the ones before.
class Answer {
 public:
  explicit Answer(const Request& request)
      : request_(request), inflect_(request.lemmatizer, request.sentence, request.usage) {}

  void offer(std::string_view lemma, float score) {
    if (!request_.may_offer(lemma) || !spellings_.insert(plain_spelling(lemma)).second) return;
    std::string word = request_.with_own_capitals(inflect_(lemma), lemma);
    if (words_.insert(word).second) results_.push_back({std::move(word), std::string(lemma), score});
  }

  std::size_t size() const { return results_.size(); }
  std::vector<Substitute> take() && { return std::move(results_); }

 private:
  const Request& request_;
  Inflector inflect_;
  std::set<std::string> spellings_;
  std::set<std::string> words_;
  std::vector<Substitute> results_;
};

std::vector<float> unit_vector(const WordModel& model, WordId word) {
  std::vector<float> vector = model.vector(std::array{Term{word, 1}});
  normalize(vector);
  return vector;
}

/// The weighted sum of the unit vectors of `words`, made a unit itself.
std::vector<float> blend(const WordModel& model, std::span<const ContextWord> words) {
  std::vector<float> sum = model.vector({});
  for (const auto& [word, weight] : words) add_scaled(unit_vector(model, word), weight, sum);
  normalize(sum);
  return sum;
}

/// The paper's own space where the store has it.
WordSpace pucci_space(const State& state) {
  return state.settings.preset == "pucci" ? WordSpace::kLlr : WordSpace::kDense;
}

std::vector<float> pucci_context(const Request& request, const WordModel& model) {
  std::vector<float> context = blend(model, context_words(request.state, request.sentence, pucci_space(request.state)));
  if (inverse_length(context) == 0) {
    throw NotFound(fmt::format("the method pucci needs a known content word beside '{}'", request.sentence.target));
  }
  return context;
}

std::vector<Substitute> substitute_by_pucci(const Request& request, std::size_t count) {
  const auto model = word_model(request.state, pucci_space(request.state));
  const auto lemma_of = [&](std::uint32_t id) {
    return offered_lemma(request.state, request.lemmatizer, WordId{id}, request.usage.pos);
  };
  const auto accepts = [&](std::uint32_t id) {
    const auto lemma = lemma_of(id);
    return lemma && request.may_offer(*lemma);
  };
  Answer answer(request);
  for (const Match match :
       model->nearest(pucci_context(request, *model), {.count = count, .exact = true, .accepts = accepts})) {
    answer.offer(*lemma_of(match.id), match.score);
  }
  return std::move(answer).take();
}

/// Scores become probabilities among the candidates.
std::vector<Substitute> substitute_by_rank(const Request& request, std::size_t count) {
  const RankedCandidates ranked(request.state, request.sentence, request.usage, std::max(count, kNeighbors));
  if (ranked.candidates().all().empty()) require_frequent_word(request.state, request.sentence.target);
  std::vector<std::pair<float, std::string_view>> scored;
  float total = 0;
  for (const Candidate& candidate : ranked.candidates().all()) {
    if (candidate.lemma == request.usage.lemma) continue;
    const float odds = std::exp(kFittedRanker.score(ranked.evidence(candidate)));
    scored.emplace_back(-odds, candidate.lemma);
    total += odds;
  }
  std::ranges::sort(scored);
  Answer answer(request);
  for (std::size_t i = 0; i < scored.size() && answer.size() < count; ++i) {
    answer.offer(scored[i].second, -scored[i].first / total);
  }
  return std::move(answer).take();
}

}  // namespace

std::vector<Substitute> Snapshot::substitute(const MarkedText& sentence, const SubstituteQuery& query) const {
  const Request request(*this, sentence, query);
  return query.method == SubstitutionMethod::kPucci ? substitute_by_pucci(request, query.count)
                                                    : substitute_by_rank(request, query.count);
}

std::vector<float> Snapshot::context_vector(const MarkedText& sentence, WordSpace space) const {
  const Sentence read = read_sentence(sentence);
  std::vector<ContextWord> words = context_words(*state_, read, space);
  words.push_back({require_frequent_word(*state_, read.target), 1});
  return blend(*word_model(*state_, space), words);
}

std::vector<float> score_substitutes(const Snapshot& snapshot, const MarkedText& sentence, const SubstituteQuery& query,
                                     std::span<const std::string> candidates) {
  const Request request(snapshot, sentence, query);
  std::vector<float> scores;
  if (query.method == SubstitutionMethod::kPucci) {
    const auto model = word_model(request.state, pucci_space(request.state));
    const std::vector<float> context = pucci_context(request, *model);
    for (const std::string& candidate : candidates) {
      const auto word = find_word(request.state, candidate);
      scores.push_back(word ? dot(context, unit_vector(*model, *word)) : -1);
    }
    return scores;
  }
  const RankedCandidates ranked(request.state, request.sentence, request.usage, kNeighbors);
  for (const std::string& candidate : candidates) {
    scores.push_back(kFittedRanker.score(ranked.evidence(ranked.candidates().find(normal_form(candidate)))));
  }
  return scores;
}

std::vector<DescribedSubstitute> describe_substitutes(const Snapshot& snapshot, const MarkedText& sentence,
                                                      const SubstituteQuery& query) {
  const Request request(snapshot, sentence, query);
  const RankedCandidates ranked(request.state, request.sentence, request.usage, kNeighbors);
  std::vector<DescribedSubstitute> described;
  for (const Candidate& candidate : ranked.candidates().all()) {
    if (request.may_offer(candidate.lemma)) {
      described.push_back({std::string(candidate.lemma), ranked.evidence(candidate)});
    }
  }
  return described;
}

}  // namespace freshet
