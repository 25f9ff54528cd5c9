#include "operators/wordnet/senses.hpp"

#include <algorithm>
#include <cmath>

namespace freshet::wordnet {

Senses::Senses(Bytes compiled) {
  if (compiled.empty()) return;
  TableReader reader(compiled);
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

}  // namespace freshet::wordnet
