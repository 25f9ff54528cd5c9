#include "operators/language/lexicon.hpp"

#include <algorithm>
#include <utility>

namespace freshet {
namespace {

using Edge = Lexicon::Edge;

void merge_repeats(std::vector<Edge>& edges, LexiconBuilder::Repeats repeats) {
  std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.node, edge.weight); });
  std::size_t kept = 0;
  for (const Edge edge : edges) {
    if (kept == 0 || edges[kept - 1].node != edge.node) {
      edges[kept++] = edge;
    } else {
      float& weight = edges[kept - 1].weight;
      weight = repeats == LexiconBuilder::Repeats::kSum ? weight + edge.weight : edge.weight;
    }
  }
  edges.resize(kept);
}

}  // namespace

Lexicon::Lexicon(Bytes compiled) {
  TableReader reader(compiled);
  lemmas_ = StringTable(reader);
  edges_ = Lists<Edge>(reader);
  dependents_ = Lists<Edge>(reader);
}

std::uint32_t LexiconBuilder::node(const std::string& lemma) {
  const std::uint32_t number = nodes_.try_emplace(lemma, static_cast<std::uint32_t>(nodes_.size())).first->second;
  edges_.resize(nodes_.size());
  connected_.resize(nodes_.size());
  return number;
}

void LexiconBuilder::add(std::uint32_t word, std::uint32_t neighbor, float weight) {
  if (word == neighbor) return;
  edges_[word].push_back({neighbor, weight});
  connected_[word] = connected_[neighbor] = true;
}

Blob LexiconBuilder::finish(Repeats repeats) && {
  std::vector<std::pair<std::string_view, std::uint32_t>> sorted;
  for (const auto& [lemma, number] : nodes_) {
    if (connected_[number]) sorted.emplace_back(lemma, number);
  }
  std::ranges::sort(sorted);
  std::vector<std::string_view> lemmas;
  std::vector<std::vector<Edge>> edges;
  std::vector<std::uint32_t> renumbered(nodes_.size());
  for (const auto& [lemma, number] : sorted) {
    renumbered[number] = static_cast<std::uint32_t>(lemmas.size());
    lemmas.push_back(lemma);
    edges.push_back(std::move(edges_[number]));
  }

  std::vector<std::vector<Edge>> dependents(edges.size());
  for (std::uint32_t word = 0; word < edges.size(); ++word) {
    for (Edge& edge : edges[word]) edge.node = renumbered[edge.node];
    merge_repeats(edges[word], repeats);
    for (const Edge& edge : edges[word]) dependents[edge.node].push_back({word, edge.weight});
  }

  TableWriter writer;
  writer.strings(lemmas);
  writer.lists(edges);
  writer.lists(dependents);
  return std::move(writer).finish();
}

}  // namespace freshet
