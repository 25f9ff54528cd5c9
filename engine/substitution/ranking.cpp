#include "engine/substitution/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "operators/algebra/kernels.hpp"
#include "operators/text/unicode.hpp"

namespace freshet::substitution {
namespace {

/// Candidates that the first ranker scores, and those of them that the second does.
constexpr std::size_t kShortlist = 50;
constexpr std::size_t kFinalists = 30;

/// The best of the shortlist, whose vectors make its consensus, and how sharply they count by their scores.
constexpr std::size_t kConsensusWords = 30;
constexpr float kConsensusSharpness = 0.7F;

/// A candidate shares in another's fit to the sentence by this power of their cosine.
constexpr float kSimilarSharpness = 2;

/// Gives the lemmas the softmax of a network's scores, scaled to a total.
void share_out(const Network& network, std::span<RankedLemma> lemmas, float total) {
  float highest = -HUGE_VALF;
  for (RankedLemma& each : lemmas) highest = std::max(highest, each.probability = network.score(each.features));
  float sum = 0;
  for (RankedLemma& each : lemmas) sum += each.probability = std::exp(each.probability - highest);
  for (RankedLemma& each : lemmas) each.probability *= total / sum;
}

void sort_by_probability(std::span<RankedLemma> lemmas) {
  std::ranges::sort(lemmas, {}, [](const RankedLemma& each) { return std::pair(-each.probability, each.lemma); });
}

/// A rare candidate has few counts of its own, but those of its sense are in the words that are like it.
void add_fit_of_similar(RankedLemma& lemma, std::span<const RankedLemma> all, std::size_t width) {
  if (lemma.vector.empty()) return;
  std::vector<float> own(width);
  add_scaled(lemma.vector, 1, own);
  float total = 0;
  for (const RankedLemma& other : all) {
    const float weight = other.vector.empty() ? 0 : std::pow(std::max(dot(own, other.vector), 0.0F), kSimilarSharpness);
    lemma.features[Feature::kFitOfSimilar] += weight * other.features[Feature::kFitNear];
    lemma.features[Feature::kTellingOfSimilar] += weight * other.features[Feature::kFitTelling];
    total += weight;
  }
  for (const Feature mean : {Feature::kFitOfSimilar, Feature::kTellingOfSimilar})
    lemma.features[mean] /= std::max(total, 1.0F);
}

}  // namespace

Ranking::Ranking(const Request& request, std::size_t count)
    : request_(request),
      vectors_(read_target(request)),
      pool_(request, vectors_, count),
      shortlist_(pool_.shortlist(std::max(2 * count, kShortlist))),
      consensus_(consensus(&Candidate::vector)),
      dense_consensus_(consensus(&Candidate::dense)),
      order_(request),
      collocation_(request) {}

std::vector<float> Ranking::consensus(UnitVector Candidate::*vector) const {
  std::vector<float> sum(request_.reader.vectors.width());
  for (const Candidate& each : std::span(shortlist_).first(std::min(shortlist_.size(), kConsensusWords))) {
    const float weight = std::exp(kConsensusSharpness * (each.rough_score - shortlist_.front().rough_score));
    if (!each.vector.empty()) add_scaled(each.*vector, weight, sum);
  }
  normalize(sum);
  return sum;
}

Features Ranking::describe(const Candidate& candidate) const {
  using enum Feature;
  const Vocabulary& vocabulary = request_.reader.vocabulary;
  const std::string_view lemma = candidate.proposal.lemma;
  const auto frequency = [&](std::uint64_t count) {
    return log_frequency(static_cast<float>(count), vocabulary.tokens());
  };
  const wordnet::Senses no_senses{Bytes()};
  Features features =
      lexical_features(candidate.proposal, request_.lexeme, request_.has_senses ? request_.dictionary : no_senses,
                       request_.lemmatizer.morphology());
  features[kTargetFrequency] = frequency(request_.count_of(request_.lexeme.lemma));
  features[kInWordList] = pool_.is_in_word_list() ? 1 : 0;
  features[kRough] = shortlist_.empty() ? 0 : candidate.rough_score - shortlist_.front().rough_score;
  features[kFrequency] = frequency(candidate.count);
  features[kStopWord] = !candidate.word && !is_phrase(lemma) && candidate.count > 0 ? 1 : 0;
  if (!candidate.vector.empty()) {
    const UnitVector& dense = candidate.dense;
    features[kHasVector] = 1;
    features[kTargetCosine] = dot(vectors_.own, candidate.vector);
    features[kContextCosine] = dot(vectors_.target.context, candidate.vector);
    features[kUseCosine] = dot(vectors_.target.use, candidate.vector);
    features[kConsensus] = dot(consensus_, candidate.vector);
    for (const std::vector<float>& clue : vectors_.clues)
      features[kClueCosine] = std::max(features[kClueCosine], dot(clue, dense));
    features[kDenseCosine] = dot(vectors_.own_dense, dense);
    features[kTopicCosine] = dot(vectors_.topic, dense);
    features[kDenseConsensus] = dot(dense_consensus_, dense);
  }
  if (request_.wants_phrases()) {
    features[kPhrase] = 0;
  } else if (is_phrase(lemma)) {
    std::uint64_t rarest = ~std::uint64_t{0};
    for (const std::string_view word : words_of_phrase(lemma)) rarest = std::min(rarest, request_.count_of(word));
    features[kRarestPart] = frequency(rarest);
  }
  if (candidate.word && candidate.count > 0) {
    const auto count = static_cast<float>(candidate.count);
    const auto in_form = static_cast<float>(
        std::max(vocabulary.count_as_written(candidate.form), vocabulary.count_as_written(to_lower(candidate.form))));
    features[kFormShare] = std::log((in_form + 0.5F) / (count + 1));
    // Where names are wanted, all that may be offered are alike in this.
    features[kCapitals] = request_.is_name ? 0 : vocabulary.capital_share(*candidate.word);
    features[kSpread] = std::log(static_cast<float>(vocabulary.counts(*candidate.word).articles) / count);
  }
  return features;
}

RankedLemma Ranking::entry_of(const Candidate& candidate) const {
  return {candidate.proposal.lemma, candidate.form, candidate.vector, describe(candidate)};
}

std::vector<RankedLemma> Ranking::shortlist() const {
  std::vector<RankedLemma> lemmas(shortlist_.size());
  request_.for_each(lemmas.size(), [&](std::size_t i) { lemmas[i] = entry_of(shortlist_[i]); });
  return lemmas;
}

void Ranking::add_counts(std::span<RankedLemma> lemmas) const {
  request_.for_each(lemmas.size(), [&](std::size_t i) {
    order_.describe(lemmas[i].lemma, lemmas[i].features);
    collocation_.describe(lemmas[i].lemma, lemmas[i].features);
  });
  for (RankedLemma& lemma : lemmas) add_fit_of_similar(lemma, lemmas, request_.reader.vectors.width());
}

std::vector<RankedLemma> Ranking::ranked() const {
  std::vector<RankedLemma> lemmas = shortlist();
  share_out(ranker().first, lemmas, 1);
  sort_by_probability(lemmas);
  const std::span<RankedLemma> finalists = std::span(lemmas).first(std::min(lemmas.size(), kFinalists));
  add_counts(finalists);
  float total = 0;
  for (const RankedLemma& finalist : finalists) total += finalist.probability;
  share_out(ranker().second, finalists, total);
  sort_by_probability(lemmas);
  return lemmas;
}

std::vector<float> Ranking::scores(std::span<const std::string> lemmas) const {
  std::vector<RankedLemma> entries;
  for (const std::string& lemma : lemmas) entries.push_back(entry_of(pool_.candidate(lemma)));
  add_counts(entries);
  std::vector<float> odds;
  for (const RankedLemma& entry : entries) odds.push_back(ranker().second.score(entry.features));
  return odds;
}

}  // namespace freshet::substitution
