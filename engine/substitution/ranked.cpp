#include "engine/substitution/ranked.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "engine/query/nearest.hpp"
#include "engine/query/words.hpp"
#include "engine/substitution/uses.hpp"
#include "engine/workers.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

/// Candidates that are screened, and those of them that are judged by word order.
constexpr std::size_t kShortlist = 50;
constexpr std::size_t kFinalists = 20;
/// Occurrences of the target among which those like the sentence are sought.
constexpr std::size_t kUseSample = 300;

/// The nearest words that are weighed beside WordNet's, and without them.
constexpr std::size_t kNeighbors = 40;
constexpr std::size_t kNeighborsAlone = 100;
/// Words fetched for each neighbour wanted, since many are of another part of speech.
constexpr std::size_t kNeighborSurplus = 3;
/// Neighbours occur at least once in this many content words. Rarer ones are near by accident.
constexpr std::uint64_t kNeighborOneIn = 400'000;
/// How far the search for neighbours leans from the word to its use in the sentence.
constexpr float kUseWeight = 0.4F;

/// The best of the shortlist, whose vectors make its consensus, and how sharply they count by their scores.
constexpr std::size_t kConsensusWords = 30;
constexpr float kConsensusSharpness = 0.7F;

/// Gives the entries the softmax of a network's scores, scaled to a total.
void share_out(const Network& network, std::span<Ranking::Entry> entries, float total) {
  float highest = -HUGE_VALF;
  for (Ranking::Entry& entry : entries) highest = std::max(highest, entry.probability = network.score(entry.traits));
  float sum = 0;
  for (Ranking::Entry& entry : entries) sum += entry.probability = std::exp(entry.probability - highest);
  for (Ranking::Entry& entry : entries) entry.probability *= total / sum;
}

void sort_by_probability(std::span<Ranking::Entry> entries) {
  std::ranges::sort(entries, {},
                    [](const Ranking::Entry& entry) { return std::pair(-entry.probability, entry.lemma); });
}

}  // namespace

Ranking::Ranking(const Request& request, std::size_t count)
    : request_(request),
      state_(request.state),
      vectors_(state_.views.words(request.is_name ? WordSpace::kDense : WordSpace::kRetrofit)),
      dense_(state_.views.words(WordSpace::kDense)),
      question_{.sentence = request.passage.sentence,
                .usage = request.usage,
                .vector_of = [this](std::string_view word) { return vector_in(vectors_, request_.word_of(word)); }} {
  for (auto* vector :
       {&question_.context, &question_.use, &own_, &own_dense_, &topic_, &consensus_, &dense_consensus_}) {
    vector->resize(state_.views.width());
  }
  const auto target =
      request.is_name ? find_word(state_, question_.sentence.target) : request.word_of(request.usage.lemma);
  const bool has_vector = !vector_in(dense_, target).empty();
  read_sentence(target);
  if (has_vector) read_uses(*target);

  for (const AttachedLexicon& lexicon : state_.lexicons) {
    if (lexicon.senses().empty()) {
      add_listed(lexicon);
    } else if (!request.is_name) {
      propose_from_senses(wordnet::Senses(lexicon.senses()), question_, candidates_);
      has_senses_ = true;
    }
  }
  if (has_vector) add_neighbors(std::max(count, has_senses_ ? kNeighbors : kNeighborsAlone));
  draw_shortlist(std::max(2 * count, kShortlist));
}

UnitVector Ranking::vector_in(const VectorSpace& space, std::optional<WordId> word) const {
  const auto stored = word ? space.find(raw(*word)) : std::nullopt;
  return stored ? stored->unit : UnitVector{};
}

void Ranking::read_sentence(std::optional<WordId> target) {
  for (const ContextWord clue : sentence_words(state_, request_.passage)) {
    if (clue.word == target) continue;
    const std::string_view lemma = state_.catalogue.words().text(clue.word);
    question_.clues.push_back({lemma, pucci_weight(clue)});
    if (const UnitVector vector = vector_in(vectors_, clue.word); !vector.empty()) {
      add_scaled(vector, pucci_weight(clue), question_.context);
    }
  }
  normalize(question_.context);
}

void Ranking::read_uses(WordId target) {
  const Casing casing = casing_of(state_, target, request_.is_name);
  const auto uses = Uses::of(state_, target, casing, kUseSample);
  if (casing == Casing::kAny) {
    add_scaled(vector_in(dense_, target), 1, own_dense_);
  } else {
    own_dense_ = uses->concordance().vector();
  }
  if (request_.is_name) {
    own_ = own_dense_;
  } else {
    add_scaled(vector_in(vectors_, target), 1, own_);
  }
  topic_ = uses->topic_of(passage_words(state_, request_.passage));
  question_.use = uses->shift(uses->lines_like(topic_));
}

void Ranking::add_listed(const AttachedLexicon& lexicon) {
  const Lemmatizer& lemmatizer = request_.lemmatizer;
  const Lexicon graph = lexicon.graph();
  auto node = lemmatizer.stems() ? std::nullopt : graph.find(question_.usage.lemma);
  if (!node) node = graph.find(lemmatizer.lemma(question_.usage.lemma));
  if (!node) return;
  any_listed_ = true;
  float squares = 0;
  for (const Lexicon::Edge edge : graph.edges(*node)) squares += edge.weight * edge.weight;
  for (const Lexicon::Edge edge : graph.edges(*node)) {
    add(listed_lemma(graph.lemma(edge.node)), Route::kListed, lexicon.weight * edge.weight / std::sqrt(squares));
  }
}

std::optional<std::string> Ranking::listed_lemma(std::string_view counted) const {
  const Lemmatizer& lemmatizer = request_.lemmatizer;
  if (!lemmatizer.stems()) return lemma_as(lemmatizer, counted, question_.usage.pos);
  const auto word = state_.catalogue.words().find(counted);
  return word ? offered_lemma(state_, lemmatizer, *word, question_.usage.pos) : std::nullopt;
}

void Ranking::add_neighbors(std::size_t count) {
  std::vector<float> query = own_;
  add_scaled(question_.use, kUseWeight, query);
  normalize(query);
  const std::uint64_t least = state_.totals.tokens / kNeighborOneIn;
  const auto is_common = [&](std::uint32_t id) { return state_.catalogue.word(WordId{id}).count >= least; };
  for (const Match match :
       nearest(vectors_, query, {.count = count * kNeighborSurplus, .accepts = is_common, .rough = true})) {
    auto lemma = offered_lemma(state_, request_.lemmatizer, WordId{match.id}, question_.usage.pos);
    if (add(std::move(lemma), Route::kNeighbor, 1) && --count == 0) return;
  }
}

bool Ranking::add(std::optional<std::string> lemma, Route route, float support) {
  if (lemma) candidates_.add(texts_.emplace_back(std::move(*lemma)), route, support);
  return lemma.has_value();
}

Ranking::Contender Ranking::look_up(const Candidate& candidate) const {
  Contender contender{candidate, request_.word_of(candidate.lemma)};
  contender.count =
      contender.word ? state_.catalogue.word(*contender.word).count : request_.count_of_form(candidate.lemma);
  contender.vector = vector_in(vectors_, contender.word);
  const bool has_vector = !contender.vector.empty();
  contender.rough_score = rough_score(
      candidate,
      {.tagged = has_senses_ ? std::optional(times_tagged(request_.dictionary, candidate.lemma, request_.usage.pos))
                             : std::nullopt,
       .frequency = log_frequency(static_cast<float>(contender.count), state_.totals.tokens),
       .target_cosine = has_vector ? dot(own_, contender.vector) : 0,
       .use_cosine = has_vector ? dot(question_.use, contender.vector) : 0});
  return contender;
}

void Ranking::draw_shortlist(std::size_t count) {
  std::vector<Contender> all;
  for (const Candidate& candidate : candidates_.all()) all.push_back(look_up(candidate));
  std::vector<Contender*> order;
  for (Contender& contender : all) order.push_back(&contender);
  std::ranges::sort(order, {},
                    [](const Contender* each) { return std::pair(-each->rough_score, each->candidate.lemma); });
  for (Contender* contender : order) {
    if (shortlist_.size() == count) break;
    auto form = request_.form_of(contender->candidate.lemma);
    if (!form) continue;
    contender->form = *std::move(form);
    shortlist_.push_back(std::move(*contender));
  }

  for (const Contender& contender : std::span(shortlist_).first(std::min(shortlist_.size(), kConsensusWords))) {
    if (contender.vector.empty()) continue;
    const float weight = std::exp(kConsensusSharpness * (contender.rough_score - shortlist_.front().rough_score));
    add_scaled(contender.vector, weight, consensus_);
    add_scaled(vector_in(dense_, contender.word), weight, dense_consensus_);
  }
  normalize(consensus_);
  normalize(dense_consensus_);
}

Traits Ranking::describe(const Contender& contender) const {
  using enum Trait;
  const std::string_view lemma = contender.candidate.lemma;
  const auto frequency = [&](std::uint64_t count) {
    return log_frequency(static_cast<float>(count), state_.totals.tokens);
  };
  const wordnet::Senses no_senses{Bytes()};
  Traits traits = lexical_traits(contender.candidate, request_.usage, has_senses_ ? request_.dictionary : no_senses,
                                 request_.lemmatizer.morphology());
  traits[kTargetFrequency] = frequency(request_.count_of(request_.usage.lemma));
  traits[kAnyListed] = any_listed_ ? 1 : 0;
  traits[kRough] = shortlist_.empty() ? 0 : contender.rough_score - shortlist_.front().rough_score;
  traits[kFrequency] = frequency(contender.count);
  traits[kStopWord] = !contender.word && contender.count > 0 ? 1 : 0;
  if (!contender.vector.empty()) {
    const UnitVector dense = vector_in(dense_, contender.word);
    traits[kHasVector] = 1;
    traits[kTargetCosine] = dot(own_, contender.vector);
    traits[kContextCosine] = dot(question_.context, contender.vector);
    traits[kUseCosine] = dot(question_.use, contender.vector);
    traits[kConsensus] = dot(consensus_, contender.vector);
    traits[kDenseCosine] = dot(own_dense_, dense);
    traits[kTopicCosine] = dot(topic_, dense);
    traits[kDenseConsensus] = dot(dense_consensus_, dense);
  }
  if (is_phrase(lemma)) {
    std::uint64_t rarest = ~std::uint64_t{0};
    for (const std::string_view word : words_of_phrase(lemma)) rarest = std::min(rarest, request_.count_of(word));
    traits[kRarestPart] = frequency(rarest);
  }
  if (contender.word && contender.count > 0) {
    const auto count = static_cast<float>(contender.count);
    const auto in_form = static_cast<float>(
        std::max(request_.count_of_form(contender.form), request_.count_of_form(to_lower(contender.form))));
    traits[kFormShare] = std::log((in_form + 0.5F) / (count + 1));
    // Where names are wanted, all that may be offered are alike in this.
    traits[kCapitals] = request_.is_name ? 0 : capital_share(state_, *contender.word);
    traits[kSpread] = std::log(static_cast<float>(state_.catalogue.word(*contender.word).articles) / count);
  }
  return traits;
}

std::vector<Ranking::Entry> Ranking::shortlist() const {
  std::vector<Entry> entries;
  for (const Contender& each : shortlist_) entries.push_back({each.candidate.lemma, each.form, describe(each)});
  return entries;
}

void Ranking::add_word_order(std::span<Entry> entries) const {
  on_workers(entries.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (Entry& entry : entries.subspan(begin, end - begin)) request_.order.describe(entry.lemma, entry.traits);
  });
}

std::vector<Ranking::Entry> Ranking::ranked() const {
  std::vector<Entry> entries = shortlist();
  share_out(ranker().screen, entries, 1);
  sort_by_probability(entries);
  const std::span<Entry> finalists = std::span(entries).first(std::min(entries.size(), kFinalists));
  add_word_order(finalists);
  float total = 0;
  for (const Entry& finalist : finalists) total += finalist.probability;
  share_out(ranker().judge, finalists, total);
  sort_by_probability(entries);
  return entries;
}

float Ranking::score(std::string_view lemma) const {
  Contender contender = look_up(candidates_.find(lemma));
  contender.form = request_.form_of(lemma).value_or(std::string(lemma));
  Traits traits = describe(contender);
  request_.order.describe(lemma, traits);
  return ranker().judge.score(traits);
}

}  // namespace freshet::substitution
