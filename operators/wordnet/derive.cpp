#include "operators/wordnet/derive.hpp"

#include <algorithm>
#include <cmath>

#include "operators/language/english.hpp"
#include "operators/language/languages.hpp"
#include "operators/language/lexicon.hpp"
#include "operators/language/morphology.hpp"

namespace freshet::wordnet {
namespace {

using Nodes = std::vector<std::uint32_t>;

/// WordNet lists an abbreviation without its full stops too, as a store counts it.
bool is_single_word(std::string_view word) {
  return word.find_first_of(".,&") == std::string_view::npos && is_one_token(word);
}

bool pulls(Relation relation) {
  return relation == Relation::kHypernym || relation == Relation::kHyponym || relation == Relation::kSimilar ||
         relation == Relation::kDerived;
}

/// The members of each synset that belong in the graph.
std::vector<Nodes> member_nodes(const Database& database, LexiconBuilder& graph) {
  std::vector<Nodes> nodes;
  for (const Database::Synset& synset : database.synsets) {
    Nodes& members = nodes.emplace_back();
    for (const Database::Member& member : synset.members) {
      if (is_single_word(member.word) && !member.offensive) members.push_back(graph.node(member.word));
    }
  }
  return nodes;
}

Nodes related_nodes(const Database::Synset& synset, const std::vector<Nodes>& members) {
  Nodes related;
  for (const Database::Pointer& pointer : synset.pointers) {
    const Nodes& nodes = members[pointer.synset];
    if (pulls(pointer.relation)) related.insert(related.end(), nodes.begin(), nodes.end());
  }
  return related;
}

/// A large group pulls harder than a small one, but each of its words less.
void add_group(LexiconBuilder& graph, std::uint32_t word, Nodes group, float weight) {
  std::erase(group, word);
  std::ranges::sort(group);
  group.erase(std::unique(group.begin(), group.end()), group.end());
  for (const std::uint32_t other : group) graph.add(word, other, weight / std::sqrt(static_cast<float>(group.size())));
}

}  // namespace

Blob derive_morphology(const Database& database) {
  MorphologyBuilder builder;
  for (const Database::Entry& entry : database.entries) {
    std::uint32_t weight = 1;
    for (const Database::Sense& sense : entry.senses) weight += sense.tagged;
    if (!is_single_word(entry.word)) continue;
    builder.add_lemma(entry.word, entry.pos, weight);
    builder.add_flag(entry.word, english::spelling_flags(entry.word));
  }
  for (const Database::Synset& synset : database.synsets) {
    for (const Database::Member& member : synset.members) {
      if (member.name && is_single_word(member.word)) builder.add_flag(member.word, Morphology::Entry::kName);
    }
  }
  for (const auto& [form, lemma, pos] : database.irregular_forms) {
    if (is_single_word(form)) builder.add_form(form, lemma, Morphology::tag(pos));
  }
  for (const std::string& word : stop_words_of("en")) builder.add_flag(word, Morphology::Entry::kFunctionWord);
  return builder.finish();
}

Blob derive_graph(const Database& database) {
  LexiconBuilder graph;
  const std::vector<Nodes> members = member_nodes(database, graph);
  for (const Database::Entry& entry : database.entries) {
    if (!is_single_word(entry.word)) continue;
    const std::uint32_t word = graph.node(entry.word);
    for (const Database::Sense& sense : entry.senses) {
      if (std::ranges::count(members[sense.synset], word) == 0) continue;  // It is offensive in this sense.
      add_group(graph, word, members[sense.synset], sense.weight());
      add_group(graph, word, related_nodes(database.synsets[sense.synset], members), sense.weight());
    }
  }
  return std::move(graph).finish();
}

}  // namespace freshet::wordnet
