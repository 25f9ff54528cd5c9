#include "operators/wordnet/senses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <limits>

namespace freshet::wordnet {
namespace {

using enum Relation;

/// Shorter words are in too many others by chance, as "to" is in "into".
constexpr std::size_t kShortestNegated = 3;

bool negates(std::string_view longer, std::string_view word) {
  constexpr std::array<std::string_view, 9> kPrefixes{"un", "in", "im", "il", "ir", "dis", "non", "non-", "anti"};
  return word.size() >= kShortestNegated && longer.ends_with(word) &&
         std::ranges::count(kPrefixes, longer.substr(0, longer.size() - word.size())) > 0;
}

std::vector<std::uint32_t> reached(const Senses& senses, std::string_view lemma,
                                   std::initializer_list<std::initializer_list<Relation>> paths) {
  std::vector<std::uint32_t> synsets;
  const auto word = senses.find(lemma);
  if (!word) return synsets;
  for (const Senses::Sense& sense : senses.senses(*word)) {
    for (const auto& path : paths) {
      senses.walk(sense.synset, path, 1, std::numeric_limits<std::size_t>::max(),
                  [&](std::uint32_t synset, float) { synsets.push_back(synset); });
    }
  }
  std::ranges::sort(synsets);
  return synsets;
}

}  // namespace

Senses::Senses(Bytes compiled) {
  if (compiled.empty()) return;
  PackedReader reader(compiled);
  words_ = StringTable(reader);
  offensive_ = StringTable(reader);
  senses_ = Lists<Sense>(reader);
  parts_of_speech_ = reader.array<std::uint8_t>();
  members_ = Lists<std::uint32_t>(reader);
  links_ = Lists<Link>(reader);
  glosses_ = Lists<Mention>(reader);
  settings_ = reader.array<Setting>();
  defined_ = Lists<Defined>(reader);
  partners_ = Lists<Partner>(reader);
}

float Senses::weight(std::uint32_t word, std::optional<PartOfSpeech> part) const {
  float total = 0;
  for (const Sense& sense : senses(word)) total += !part || pos(sense.synset) == *part ? sense.weight : 0;
  return total;
}

void Senses::walk(std::uint32_t synset, std::span<const Relation> path, float weight, std::size_t widest,
                  const Visitor& visit) const {
  if (path.empty()) return visit(synset, weight);
  const auto follows = [&](Link link) { return static_cast<Relation>(link.relation) == path.front(); };
  const auto width = static_cast<std::size_t>(std::ranges::count_if(links_[synset], follows));
  if (width == 0 || width > widest) return;
  const float share = weight / std::sqrt(static_cast<float>(width));
  for (const Link link : links_[synset]) {
    if (follows(link)) walk(link.synset, path.subspan(1), share, widest, visit);
  }
}

Opposites::Opposites(const Senses& senses, std::string_view lemma)
    : senses_(&senses),
      lemma_(lemma),
      antonyms_(reached(senses, lemma, {{kAntonym}})),
      like_antonyms_(reached(senses, lemma,
                             {{kAntonym, kSimilar},
                              {kSimilar, kAntonym},
                              {kSimilar, kAntonym, kSimilar},
                              {kPertainym, kAntonym, kPertainym},
                              {kPertainym, kSimilar, kAntonym, kPertainym}})),
      like_itself_(reached(senses, lemma, {{}, {kSimilar}})) {}

bool Opposites::contains(std::string_view lemma) const {
  const auto word = senses_->find(lemma);
  const auto is_among = [&](const std::vector<std::uint32_t>& synsets) {
    return word && std::ranges::any_of(senses_->senses(*word), [&](const Senses::Sense& sense) {
             return std::ranges::binary_search(synsets, sense.synset);
           });
  };
  if (lemma == lemma_) return false;
  if (is_among(antonyms_)) return true;
  return (is_among(like_antonyms_) || negates(lemma, lemma_) || negates(lemma_, lemma)) && !is_among(like_itself_);
}

}  // namespace freshet::wordnet
