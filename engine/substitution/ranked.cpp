#include "engine/substitution/ranked.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "engine/query/meanings.hpp"
#include "engine/query/nearest.hpp"
#include "engine/query/neighbors.hpp"
#include "engine/query/words.hpp"
#include "engine/substitution/uses.hpp"
#include "engine/workers.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tfidf.hpp"

namespace freshet::substitution {
namespace {

/// Candidates that are screened, and those of them that are judged by word order.
constexpr std::size_t kShortlist = 50;
constexpr std::size_t kFinalists = 15;
/// Occurrences of the target among which those like the sentence are sought.
constexpr std::size_t kUseSample = 160;

/// The nearest words that are weighed beside WordNet's, and without them.
constexpr std::size_t kNeighbors = 40;
constexpr std::size_t kNeighborsAlone = 100;
/// A word of the sentence weighs this much, times its IDF over its distance to this power.
constexpr float kClueWeight = 0.13F;
constexpr float kCluePower = 0.7F;
/// The nearest listed phrases that are weighed for a name or a phrase.
constexpr std::size_t kPhrases = 12;
/// Words fetched for each neighbour wanted, since many are of another part of speech.
constexpr std::size_t kNeighborSurplus = 3;
/// Neighbours occur at least once in this many content words. Rarer ones are near by accident.
constexpr std::uint64_t kNeighborOneIn = 400'000;
/// How far the search for neighbours leans from the word to its use in the sentence.
constexpr float kUseWeight = 0.4F;

/// The best of the shortlist, whose vectors make its consensus, and how sharply they count by their scores.
constexpr std::size_t kConsensusWords = 30;
constexpr float kConsensusSharpness = 0.7F;

template <class Task>
void for_each_on_workers(std::size_t count, Task task) {
  constexpr std::size_t kPieces = 16;
  on_workers(count, count / kPieces + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) task(i);
  });
}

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
                .vector_of = [this](std::string_view word) { return vector_in(vectors_, request_.word_of(word)); }},
      has_senses_(!request.is_name && std::ranges::any_of(state_.lexicons, [](const AttachedLexicon& lexicon) {
        return !lexicon.senses().empty();
      })) {
  for (auto* vector :
       {&question_.context, &question_.use, &own_, &own_dense_, &topic_, &consensus_, &dense_consensus_}) {
    vector->resize(state_.views.width());
  }
  in_parallel(
      on_workers, [&] { find_candidates(count); }, [&] { order_.emplace(request); });
}

void Ranking::find_candidates(std::size_t count) {
  const auto target =
      request_.is_name ? find_word(state_, question_.sentence.target) : request_.word_of(question_.usage.lemma);
  read_sentence(target);
  if (vector_in(dense_, target).empty()) {
    read_phrase();
  } else {
    read_uses(*target);
  }
  std::vector<float> query = own_;
  add_scaled(question_.use, kUseWeight, query);
  normalize(query);
  const bool has_vector = inverse_length(query) > 0;
  const std::size_t neighbors = has_vector ? std::max(count, has_senses_ ? kNeighbors : kNeighborsAlone) : 0;
  std::vector<std::string> nearest;
  in_parallel(
      on_workers, [&] { add_from_lexicons(); }, [&] { nearest = nearest_lemmas(query, neighbors); });
  for (std::string& lemma : nearest) add(std::move(lemma), Route::kNeighbor, 1);
  if (has_vector && request_.wants_phrases()) add_phrases(query);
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
    const float idf = inverse_document_frequency(state_.catalogue.word(clue.word).articles, state_.totals.articles);
    const float weight = kClueWeight * std::pow(idf / static_cast<float>(clue.distance), kCluePower);
    question_.clues.push_back({lemma, weight});
    if (const UnitVector vector = vector_in(vectors_, clue.word); !vector.empty()) {
      add_scaled(vector, weight, question_.context);
      add_scaled(vector_in(dense_, clue.word), 1, clue_vectors_.emplace_back(state_.views.width()));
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

void Ranking::read_phrase() {
  const std::string& target = question_.sentence.target;
  const Phrase phrase = find_phrase(state_, target);
  if (phrase.size() < 2) return;
  for (const PhraseToken token : phrase) pieces_.push_back(token.word);
  const auto vector = Meanings(state_, {.space = WordSpace::kDense}).find(target);
  if (!vector) return;
  std::copy_n(vector->begin(), std::min(vector->size(), own_.size()), own_.begin());
  own_dense_ = own_;
}

void Ranking::add_from_lexicons() {
  for (const AttachedLexicon& lexicon : state_.lexicons) {
    if (lexicon.senses().empty()) {
      add_entries(lexicon);
    } else if (has_senses_) {
      propose_from_senses(wordnet::Senses(lexicon.senses()), question_, candidates_);
    }
  }
}

void Ranking::add_entries(const AttachedLexicon& lexicon) {
  const Lemmatizer& lemmatizer = request_.lemmatizer;
  const Lexicon graph = lexicon.graph();
  auto node = lemmatizer.stems() ? std::nullopt : graph.find(question_.usage.lemma);
  if (!node) node = graph.find(lemmatizer.lemma(question_.usage.lemma));
  if (!node) return;
  any_listed_ = true;
  float squares = 0;
  for (const Lexicon::Edge edge : graph.edges(*node)) squares += edge.weight * edge.weight;
  for (const Lexicon::Edge edge : graph.edges(*node)) {
    add(entry_lemma(graph.lemma(edge.node)), Route::kListed, lexicon.weight * edge.weight / std::sqrt(squares));
  }
}

std::optional<std::string> Ranking::entry_lemma(std::string_view counted) const {
  const Lemmatizer& lemmatizer = request_.lemmatizer;
  if (!lemmatizer.stems()) return lemma_as(lemmatizer, counted, question_.usage.pos);
  const auto word = state_.catalogue.words().find(counted);
  return word ? offered_lemma(state_, lemmatizer, *word, question_.usage.pos) : std::nullopt;
}

std::vector<std::string> Ranking::nearest_lemmas(std::span<const float> query, std::size_t count) const {
  std::vector<std::string> lemmas;
  const std::uint64_t least = state_.totals.tokens / kNeighborOneIn;
  const auto is_common = [&](std::uint32_t id) { return state_.catalogue.word(WordId{id}).count >= least; };
  for (const Match match :
       nearest(vectors_, query, {.count = count * kNeighborSurplus, .accepts = is_common, .rough = true})) {
    auto lemma = offered_lemma(state_, request_.lemmatizer, WordId{match.id}, question_.usage.pos);
    if (lemma) lemmas.push_back(*std::move(lemma));
    if (lemmas.size() == count) break;
  }
  return lemmas;
}

void Ranking::add_phrases(std::span<const float> query) {
  const auto is_offered = [&](std::uint32_t id) { return request_.offers(listed_at(state_.views, id)); };
  for (const Match match :
       nearest(state_.views.space(kListedNodes), query, {.count = kPhrases, .accepts = is_offered})) {
    Listed listed = listed_at(state_.views, match.id);
    std::ranges::copy(pieces_of(state_, listed), std::back_inserter(pieces_));
    const auto [phrase, is_new] = phrases_.try_emplace(normal_form(listed.text), std::move(listed));
    if (is_new) candidates_.add(phrase->first, Route::kNeighbor, 1);
  }
}

void Ranking::add(std::optional<std::string> lemma, Route route, float support) {
  if (lemma) candidates_.add(texts_.emplace_back(std::move(*lemma)), route, support);
}

Ranking::Contender Ranking::look_up(const Candidate& candidate) const {
  Contender contender{candidate, request_.word_of(candidate.lemma)};
  if (const auto phrase = phrases_.find(candidate.lemma); phrase != phrases_.end()) {
    const Listed& listed = phrase->second;
    contender.count = listed.facts.count;
    contender.vector = contender.dense = state_.views.space(kListedNodes).find(listed.id).value().unit;
    contender.form = listed.text;
  } else {
    contender.count =
        contender.word ? state_.catalogue.word(*contender.word).count : request_.count_of_form(candidate.lemma);
    contender.vector = vector_in(vectors_, contender.word);
  }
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

bool Ranking::complete(Contender& contender) const {
  if (!contender.form.empty()) return true;
  contender.dense = vector_in(dense_, contender.word);
  contender.form = request_.form_of(contender.candidate.lemma).value_or("");
  return !contender.form.empty();
}

void Ranking::draw_shortlist(std::size_t count) {
  std::vector<Contender> all(candidates_.all().size());
  for_each_on_workers(all.size(), [&](std::size_t i) { all[i] = look_up(candidates_.all()[i]); });
  std::vector<Contender*> order;
  for (Contender& contender : all) order.push_back(&contender);
  std::ranges::sort(order, {},
                    [](const Contender* each) { return std::pair(-each->rough_score, each->candidate.lemma); });
  for (Contender* contender : order) {
    if (shortlist_.size() == count) break;
    if (std::ranges::count(pieces_, contender->word) > 0 || !complete(*contender)) continue;
    shortlist_.push_back(std::move(*contender));
  }

  for (const Contender& contender : std::span(shortlist_).first(std::min(shortlist_.size(), kConsensusWords))) {
    if (contender.vector.empty()) continue;
    const float weight = std::exp(kConsensusSharpness * (contender.rough_score - shortlist_.front().rough_score));
    add_scaled(contender.vector, weight, consensus_);
    add_scaled(contender.dense, weight, dense_consensus_);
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
  traits[kStopWord] = !contender.word && !is_phrase(lemma) && contender.count > 0 ? 1 : 0;
  if (!contender.vector.empty()) {
    const UnitVector& dense = contender.dense;
    traits[kHasVector] = 1;
    traits[kTargetCosine] = dot(own_, contender.vector);
    traits[kContextCosine] = dot(question_.context, contender.vector);
    traits[kUseCosine] = dot(question_.use, contender.vector);
    traits[kConsensus] = dot(consensus_, contender.vector);
    for (const std::vector<float>& clue : clue_vectors_)
      traits[kClueCosine] = std::max(traits[kClueCosine], dot(clue, dense));
    traits[kDenseCosine] = dot(own_dense_, dense);
    traits[kTopicCosine] = dot(topic_, dense);
    traits[kDenseConsensus] = dot(dense_consensus_, dense);
  }
  if (request_.wants_phrases()) {
    traits[kPhrase] = 0;
  } else if (is_phrase(lemma)) {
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
  std::vector<Entry> entries(shortlist_.size());
  for_each_on_workers(entries.size(), [&](std::size_t i) {
    entries[i] = {shortlist_[i].candidate.lemma, shortlist_[i].form, describe(shortlist_[i])};
  });
  return entries;
}

void Ranking::add_word_order(std::span<Entry> entries) const {
  for_each_on_workers(entries.size(), [&](std::size_t i) { order_->describe(entries[i].lemma, entries[i].traits); });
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
  if (!complete(contender)) contender.form = lemma;
  Traits traits = describe(contender);
  order_->describe(lemma, traits);
  return ranker().judge.score(traits);
}

}  // namespace freshet::substitution
