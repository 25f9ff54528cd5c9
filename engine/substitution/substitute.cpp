#include "engine/substitution/substitute.hpp"

#include <set>

#include "engine/reader/corrector.hpp"
#include "engine/substitution/contextualise.hpp"
#include "engine/substitution/ranking.hpp"
#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

using namespace substitution;

/// Takes substitutes, best first, and keeps those that read differently from the ones before.
class Answer {
 public:
  Answer(const Request& request, std::string_view text) : request_(request), text_(text) {}

  void offer(std::string_view lemma, const std::string& form, float score) {
    if (!spellings_.insert(plain_spelling(lemma)).second || !forms_.insert(form).second) return;
    results_.push_back({form, std::string(lemma), score,
                        replace_word(request_.lemmatizer, text_, request_.context.start, request_.context.end, form)});
  }

  std::size_t size() const { return results_.size(); }
  std::vector<Substitute> take() && { return std::move(results_); }

 private:
  const Request& request_;
  std::string_view text_;
  std::set<std::string> spellings_;
  std::set<std::string> forms_;
  std::vector<Substitute> results_;
};

/// The paper's own space where the store has it.
WordSpace pucci_space(const Reader& reader) {
  return reader.settings.preset == "pucci" ? WordSpace::kLlr : WordSpace::kDense;
}

std::vector<float> pucci_query(const Request& request) {
  const Reader& reader = request.reader;
  // The sentence alone answers for a target that the corpus lacks.
  const auto target = reader.vocabulary.find(request.context.sentence.target);
  std::vector<float> query = pucci_vector(reader, request.context, target, pucci_space(reader));
  if (!has_direction(query)) {
    throw NotFound("the method pucci has no vector for '" + request.context.sentence.target + "' or a word beside it",
                   {}, ErrorCode::kUnknownWord);
  }
  return query;
}

void answer_by_pucci(const Request& request, std::size_t count, Answer& answer) {
  const auto model = word_model(request.reader, pucci_space(request.reader));
  const auto lemma_of = [&](std::uint32_t id) {
    return offered_lemma(request.reader.vocabulary, WordId{id}, request.lexeme.pos);
  };
  const auto accepts = [&](std::uint32_t id) {
    const auto lemma = lemma_of(id);
    return lemma && request.form_of(*lemma);
  };
  for (const Match match :
       model->nearest(pucci_query(request), {}, {.count = count, .exact = true, .accepts = accepts})) {
    const std::string lemma = *lemma_of(match.id);
    answer.offer(lemma, *request.form_of(lemma), match.score);
  }
}

void answer_by_rank(const Request& request, std::size_t count, Answer& answer) {
  const Ranking ranking(request, count);
  for (const RankedLemma& entry : ranking.ranked()) {
    if (answer.size() < count) answer.offer(entry.lemma, entry.form, entry.probability);
  }
  if (answer.size() == 0) require_word_with_vector(request.reader, request.context.sentence.target);
}

}  // namespace

std::vector<Substitute> Snapshot::substitute(const MarkedText& sentence, const SubstituteQuery& query) const {
  const Reader reader(*this, query.blocked);
  const Request request(reader, sentence, query);
  if (!query.pos && is_function_word(request.lemmatizer, request.context.sentence, request.lexeme)) {
    throw NotFound("\"" + request.context.sentence.target + "\" is a stop word, and has no substitutes", {},
                   ErrorCode::kStopWord);
  }
  Answer answer(request, sentence.text);
  if (query.method == SubstitutionMethod::kPucci) {
    answer_by_pucci(request, query.count, answer);
  } else {
    answer_by_rank(request, query.count, answer);
  }
  return std::move(answer).take();
}

std::vector<float> score_substitutes(const Snapshot& snapshot, const MarkedText& sentence, const SubstituteQuery& query,
                                     std::span<const std::string> candidates) {
  const Reader reader(snapshot, query.blocked);
  const Request request(reader, sentence, query);
  std::vector<float> scores;
  if (query.method == SubstitutionMethod::kPucci) {
    const auto model = word_model(request.reader, pucci_space(request.reader));
    const std::vector<float> direction = pucci_query(request);
    for (const std::string& candidate : candidates) {
      const auto word = request.reader.vocabulary.find(candidate);
      scores.push_back(word ? dot(direction, unit_vector(*model, *word)) : -1);
    }
    return scores;
  }
  std::vector<std::string> lemmas;
  for (const std::string& candidate : candidates) lemmas.push_back(normal_form(candidate));
  return Ranking(request, query.count).scores(lemmas);
}

}  // namespace freshet
