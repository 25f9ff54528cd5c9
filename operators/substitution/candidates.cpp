#include "operators/substitution/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "operators/algebra/kernels.hpp"
#include "operators/language/english.hpp"

namespace freshet::substitution {
namespace {

using wordnet::Relation;
using wordnet::Senses;
using enum Relation;

// These were chosen on SemEval's trial set and on CoInCo.

/// Log odds of a sense for each unit of cosine between its gloss and the context.
constexpr float kGlossFitOdds = 5;
/// For each unit of weight of a clue that is itself in the gloss.
constexpr float kClueOdds = 8;
/// For each side on which an example of the sense has the same class of word as the sentence.
constexpr float kSettingOdds = 0.5F;
/// Links of one kind past which a synset is too general to lead anywhere.
constexpr std::size_t kWidestStep = 15;
/// A sense less likely than this is followed no further than one step.
constexpr float kLeastForTwoSteps = 0.1F;
/// Keeps the logarithm of a rare sense's share finite.
constexpr float kShareFloor = 0.02F;

struct Path {
  Route route;
  std::size_t length;
  std::array<Relation, 3> steps;
};

constexpr Path kPaths[] = {
    {Route::kSynonym, 0, {}},
    {Route::kHypernym, 1, {kHypernym}},
    {Route::kHyponym, 1, {kHyponym}},
    {Route::kSimilar, 1, {kSimilar}},
    {Route::kSimilar, 1, {kAlsoSee}},
    {Route::kSimilar, 1, {kVerbGroup}},
    {Route::kCousin, 2, {kHypernym, kHyponym}},
    {Route::kCousin, 2, {kSimilar, kSimilar}},
    {Route::kCousin, 2, {kSimilar, kAlsoSee}},
    {Route::kDerived, 2, {kDerived, kDerived}},
    {Route::kDerived, 2, {kPertainym, kPertainym}},
    {Route::kDerived, 3, {kPertainym, kSimilar, kPertainym}},
};

class Proposer {
 public:
  Proposer(const Senses& senses, const Question& question, Candidates& candidates)
      : senses_(senses),
        question_(question),
        candidates_(candidates),
        pos_(question.usage.pos),
        setting_{english::word_class(question.sentence.before[0]), english::word_class(question.sentence.after[0])} {
    for (const auto& [lemma, weight] : question.clues) {
      if (const auto word = senses.find(lemma)) clues_.emplace_back(*word, weight);
    }
  }

  void propose() {
    if (const auto target = senses_.find(question_.usage.lemma)) {
      for (const Senses::Sense& sense : senses_in_context(*target)) follow(sense);
      add_defined(*target);
      add_partners(*target);
    }
    add_phrases();
  }

 private:
  bool fits(std::uint32_t synset) const { return !pos_ || senses_.pos(synset) == *pos_; }

  /// The cosine of the context and the words of a sense and its gloss.
  float gloss_fit(std::uint32_t synset, std::uint32_t target) const {
    std::vector<float> sum(question_.context.size());
    const auto add = [&](std::uint32_t word) {
      if (word == target) return;
      const UnitVector vector = question_.look_up(senses_.word(word)).vector;
      if (!vector.empty()) add_scaled(vector, 1, sum);
    };
    for (const std::uint32_t member : senses_.members(synset)) add(member);
    for (const Senses::Mention mention : senses_.gloss(synset)) add(mention.word);
    return dot(sum, question_.context) * inverse_length(sum);
  }

  float log_odds_in_context(std::uint32_t synset, std::uint32_t target) const {
    float odds = kGlossFitOdds * gloss_fit(synset, target);
    for (const Senses::Mention mention : senses_.gloss(synset)) {
      for (const auto& [word, weight] : clues_) odds += word == mention.word ? kClueOdds * weight : 0;
    }
    const auto [before, after] = senses_.setting(synset);
    return odds + ((before & setting_.before) != 0 ? kSettingOdds : 0) +
           ((after & setting_.after) != 0 ? kSettingOdds : 0);
  }

  /// The target's senses, each with its probability for a weight.
  std::vector<Senses::Sense> senses_in_context(std::uint32_t target) const {
    std::vector<Senses::Sense> likely;
    float total = 0;
    for (const auto& [synset, weight] : senses_.senses(target)) {
      if (!fits(synset)) continue;
      likely.push_back({synset, weight * std::exp(log_odds_in_context(synset, target))});
      total += likely.back().weight;
    }
    for (Senses::Sense& sense : likely) sense.weight /= total;
    return likely;
  }

  void add_members(std::uint32_t synset, Route route, float support) {
    if (!fits(synset)) return;
    for (const std::uint32_t member : senses_.members(synset)) {
      const auto own = senses_.senses(member);
      const auto sense = std::ranges::find(own, synset, &Senses::Sense::synset);
      if (sense == own.end()) continue;
      Candidate& candidate = candidates_.add(senses_.word(member), route, support);
      candidate.sense_support += support;
      candidate.sense_weight += support * std::log(1 + sense->weight);
      candidate.sense_share += support * std::log(kShareFloor + sense->weight / senses_.weight(member, pos_));
    }
  }

  void follow(const Senses::Sense& sense) {
    for (const Path& path : kPaths) {
      if (path.length > 1 && sense.weight < kLeastForTwoSteps) continue;
      senses_.walk(sense.synset, std::span(path.steps).first(path.length), sense.weight, kWidestStep,
                   [&](std::uint32_t synset, float support) {
                     if (path.length == 0 || synset != sense.synset) add_members(synset, path.route, support);
                   });
    }
    for (const Senses::Mention mention : senses_.gloss(sense.synset)) {
      const float defines = static_cast<float>(mention.defines) / Senses::Mention::kWholeDefinition;
      if (defines > 0) candidates_.add(senses_.word(mention.word), Route::kDefinition, sense.weight * defines);
    }
  }

  void add_defined(std::uint32_t target) {
    const auto all = senses_.defined_by(target);
    const auto count = std::ranges::count_if(all, [&](Senses::Defined defined) { return fits(defined.synset); });
    for (const Senses::Defined defined : all) {
      if (!fits(defined.synset)) continue;
      const float defines = static_cast<float>(defined.defines) / Senses::Mention::kWholeDefinition;
      add_members(defined.synset, Route::kDefined, defines / std::sqrt(static_cast<float>(count)));
    }
  }

  void add_partners(std::uint32_t target) {
    std::vector<Senses::Partner> partners;
    float total = 0;
    for (const Senses::Partner partner : senses_.partners(target)) {
      if (senses_.weight(partner.word, pos_) == 0) continue;
      partners.push_back(partner);
      total += static_cast<float>(partner.times);
    }
    for (const Senses::Partner partner : partners) {
      const float support = static_cast<float>(partner.times) / std::sqrt(total);
      candidates_.add(senses_.word(partner.word), Route::kPartner, support);
    }
  }

  void add_phrases() {
    const auto join = [](std::string_view a, std::string_view b) { return std::string(a).append(" ").append(b); };
    const auto& [before, written, after] = question_.sentence;
    const std::string with_next = join(question_.usage.lemma, after[0]);
    for (const std::string& text :
         {with_next, join(with_next, after[1]), join(before[0], with_next), join(before[0], question_.usage.lemma)}) {
      const auto phrase = senses_.find(text);
      if (!phrase) continue;
      const float total = senses_.weight(*phrase, pos_);
      for (const auto& [synset, weight] : senses_.senses(*phrase)) add_members(synset, Route::kPhrase, weight / total);
    }
  }

  const Senses& senses_;
  const Question& question_;
  Candidates& candidates_;
  std::optional<PartOfSpeech> pos_;
  Senses::Setting setting_;
  std::vector<std::pair<std::uint32_t, float>> clues_;  ///< As numbers of words.
};

}  // namespace

Candidate& Candidates::add(std::string_view lemma, Route route, float support) {
  const auto [place, is_new] = places_.try_emplace(lemma, all_.size());
  if (is_new) all_.push_back({lemma});
  Candidate& candidate = all_[place->second];
  candidate.support[static_cast<std::size_t>(route)] += support;
  return candidate;
}

Candidate Candidates::find(std::string_view lemma) const {
  const auto place = places_.find(lemma);
  return place == places_.end() ? Candidate{lemma} : all_[place->second];
}

void propose_from_senses(const Senses& senses, const Question& question, Candidates& candidates) {
  Proposer(senses, question, candidates).propose();
}

}  // namespace freshet::substitution
