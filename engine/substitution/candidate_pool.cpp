#include "engine/substitution/candidate_pool.hpp"

#include <algorithm>
#include <cmath>

#include "engine/phrases/entries.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/substitution/features.hpp"

namespace freshet::substitution {
namespace {

/// How many of the nearest words are candidates, in a store with WordNet's senses and in one without.
constexpr std::size_t kNeighbors = 40;
constexpr std::size_t kNeighborsAlone = 100;
/// The nearest phrases that are weighed for a name or a phrase.
constexpr std::size_t kPhrases = 12;
/// Words fetched for each neighbour wanted, since many are of another part of speech.
constexpr std::size_t kNeighborSurplus = 3;
/// Neighbours occur at least once in this many content words. Rarer ones are near by accident.
constexpr std::uint64_t kNeighborOneIn = 400'000;
/// How far the search for neighbours leans from the word to its use in the sentence.
constexpr float kUseWeight = 0.4F;

}  // namespace

CandidatePool::CandidatePool(const Request& request, const TargetVectors& vectors, std::size_t count)
    : request_(request), vectors_(vectors) {
  if (const Phrase target = request.reader.vocabulary.phrase(request.context.sentence.target); target.size() > 1) {
    for (const PhraseToken token : target) pieces_.push_back(token.word);
  }
  std::vector<float> query = vectors.own;
  add_scaled(vectors.target.use, kUseWeight, query);
  normalize(query);
  const std::size_t neighbors =
      has_direction(query) ? std::max(count, request.has_senses ? kNeighbors : kNeighborsAlone) : 0;
  std::vector<std::string> nearest;
  in_parallel(
      std::bind_front(&Reader::parallel, &request.reader), [&] { add_from_lexicons(); },
      [&] { nearest = nearest_lemmas(query, neighbors); });
  for (std::string& lemma : nearest) add(std::move(lemma), Source::kNeighbor, 1);
  if (has_direction(query) && request.wants_phrases()) add_phrases(query);
}

void CandidatePool::add_from_lexicons() {
  for (const OpenLexicon& lexicon : request_.reader.lexicons) {
    if (lexicon.senses.empty()) {
      add_word_list(lexicon);
    } else if (request_.has_senses) {
      propose_from_senses(wordnet::Senses(lexicon.senses), vectors_.target, proposals_);
    }
  }
}

void CandidatePool::add_word_list(const OpenLexicon& lexicon) {
  const Vocabulary& vocabulary = request_.reader.vocabulary;
  const Lemmatizer& lemmatizer = request_.lemmatizer;
  const auto& [target, pos] = request_.lexeme;
  auto node = lemmatizer.stems() ? std::nullopt : lexicon.graph.find(target);
  if (!node) node = lexicon.graph.find(lemmatizer.lemma(target));
  if (!node) return;
  is_in_word_list_ = true;
  float squares = 0;
  for (const Lexicon::Edge edge : lexicon.graph.edges(*node)) squares += edge.weight * edge.weight;
  for (const Lexicon::Edge edge : lexicon.graph.edges(*node)) {
    const std::string_view lemma = lexicon.graph.lemma(edge.node);
    const float support = lexicon.weight * edge.weight / std::sqrt(squares);
    // A list may hold words that the corpus lacks, but their stems cannot be shown.
    if (!lemmatizer.stems()) {
      add(lemma_as(lemmatizer, lemma, pos), Source::kWordList, support);
    } else if (const auto word = vocabulary.find_lemma(lemma)) {
      add(offered_lemma(vocabulary, *word, pos), Source::kWordList, support);
    }
  }
}

std::vector<std::string> CandidatePool::nearest_lemmas(std::span<const float> query, std::size_t count) const {
  const Reader& reader = request_.reader;
  const std::uint64_t least = reader.vocabulary.tokens() / kNeighborOneIn;
  const auto is_common = [&](std::uint32_t id) { return reader.vocabulary.count(WordId{id}) >= least; };
  const Search search{.count = count * kNeighborSurplus, .accepts = is_common, .rough = true};
  std::vector<std::string> lemmas;
  for (const Match match : reader.vectors.nearest(vectors_.space, query, search)) {
    auto lemma = offered_lemma(reader.vocabulary, WordId{match.id}, request_.lexeme.pos);
    if (lemma) lemmas.push_back(*std::move(lemma));
    if (lemmas.size() == count) break;
  }
  return lemmas;
}

void CandidatePool::add_phrases(std::span<const float> query) {
  const Reader& reader = request_.reader;
  const auto is_offered = [&](std::uint32_t id) { return request_.offers(reader.phrases[id]); };
  for (const Match match :
       reader.vectors.nearest_phrases(WordSpace::kDense, query, {.count = kPhrases, .accepts = is_offered})) {
    PhraseEntry entry = reader.phrases[match.id];
    std::ranges::copy(pieces_of(reader, entry), std::back_inserter(pieces_));
    const auto [phrase, is_new] = phrases_.try_emplace(normal_form(entry.text), std::move(entry));
    if (is_new) proposals_.add(phrase->first, Source::kNeighbor, 1);
  }
}

void CandidatePool::add(std::optional<std::string> lemma, Source source, float support) {
  if (lemma) proposals_.add(texts_.emplace_back(std::move(*lemma)), source, support);
}

Candidate CandidatePool::look_up(const Proposal& proposal) const {
  const Reader& reader = request_.reader;
  Candidate candidate{proposal, request_.word_of(proposal.lemma)};
  if (const auto phrase = phrases_.find(proposal.lemma); phrase != phrases_.end()) {
    const PhraseEntry& entry = phrase->second;
    candidate.count = entry.facts.count;
    candidate.vector = candidate.dense = reader.vectors.phrase_contexts().find(entry.id).value().unit;
    candidate.form = entry.text;
  } else {
    candidate.count =
        candidate.word ? reader.vocabulary.count(*candidate.word) : reader.vocabulary.count_as_written(proposal.lemma);
    candidate.vector = vector_in(reader, vectors_.space, candidate.word);
  }
  FirstStageFeatures features{.frequency =
                                  log_frequency(static_cast<float>(candidate.count), reader.vocabulary.tokens())};
  if (request_.has_senses) features.tagged = times_tagged(request_.dictionary, proposal.lemma, request_.lexeme.pos);
  if (!candidate.vector.empty()) {
    features.target_cosine = dot(vectors_.own, candidate.vector);
    features.use_cosine = dot(vectors_.target.use, candidate.vector);
  }
  candidate.rough_score = rough_score(proposal, features);
  return candidate;
}

// Adds what only the shortlist needs, and says whether the candidate may be offered.
bool CandidatePool::inflect(Candidate& candidate) const {
  if (!candidate.form.empty()) return true;
  candidate.dense = vector_in(request_.reader, WordSpace::kDense, candidate.word);
  candidate.form = request_.form_of(candidate.proposal.lemma).value_or("");
  return !candidate.form.empty();
}

std::vector<Candidate> CandidatePool::shortlist(std::size_t count) const {
  std::vector<Candidate> all(proposals_.all().size());
  request_.for_each(all.size(), [&](std::size_t i) { all[i] = look_up(proposals_.all()[i]); });
  std::vector<Candidate*> order;
  for (Candidate& candidate : all) order.push_back(&candidate);
  std::ranges::sort(order, {},
                    [](const Candidate* each) { return std::pair(-each->rough_score, each->proposal.lemma); });
  std::vector<Candidate> best;
  for (Candidate* candidate : order) {
    if (best.size() == count) break;
    if (std::ranges::count(pieces_, candidate->word) == 0 && inflect(*candidate)) best.push_back(std::move(*candidate));
  }
  return best;
}

Candidate CandidatePool::candidate(std::string_view lemma) const {
  Candidate candidate = look_up(proposals_.find(lemma));
  if (!inflect(candidate)) candidate.form = lemma;
  return candidate;
}

}  // namespace freshet::substitution
