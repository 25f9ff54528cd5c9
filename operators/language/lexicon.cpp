#include "operators/language/lexicon.hpp"

#include <algorithm>
#include <utility>

#include "freshet/errors.hpp"

namespace freshet {
namespace {

using Edge = Lexicon::Edge;

void merge_repeats(std::vector<Edge>& edges) {
  std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.node, edge.weight); });
  std::size_t kept = 0;
  for (const Edge edge : edges) {
    if (kept == 0 || edges[kept - 1].node != edge.node) {
      edges[kept++] = edge;
    } else {
      edges[kept - 1].weight += edge.weight;
    }
  }
  edges.resize(kept);
}

}  // namespace

Lexicon::PackedEdge::PackedEdge(Edge edge) : node_(edge.node) {
  const std::uint32_t above_least = std::max(std::bit_cast<std::uint32_t>(edge.weight), kLeastWeight) - kLeastWeight;
  const std::uint32_t rounded = (above_least + (1U << (kDroppedBits - 1))) >> kDroppedBits;
  weight_ = std::min(rounded, (1U << kWeightBits) - 1);
}

Lexicon::Lexicon(Bytes compiled) {
  PackedReader reader(compiled);
  lemmas_ = StringTable(reader);
  edges_ = Lists<PackedEdge>(reader);
  dependents_ = Lists<PackedEdge>(reader);
}

std::uint32_t LexiconBuilder::node(const std::string& lemma) {
  const std::uint32_t number = nodes_.try_emplace(lemma, static_cast<std::uint32_t>(nodes_.size())).first->second;
  if (number >> Lexicon::PackedEdge::kNodeBits != 0) {
    throw InputError("the lexicon is past the limit of 4 million words");
  }
  edges_.resize(nodes_.size());
  connected_.resize(nodes_.size());
  return number;
}

void LexiconBuilder::add(std::uint32_t word, std::uint32_t neighbor, float weight) {
  if (word == neighbor) return;
  edges_[word].push_back({neighbor, weight});
  connected_[word] = connected_[neighbor] = true;
}

Blob LexiconBuilder::finish() && {
  std::vector<std::pair<std::string_view, std::uint32_t>> sorted;
  for (const auto& [lemma, number] : nodes_) {
    if (connected_[number]) sorted.emplace_back(lemma, number);
  }
  std::ranges::sort(sorted);
  std::vector<std::string_view> lemmas;
  std::vector<std::uint32_t> renumbered(nodes_.size());
  for (const auto& [lemma, number] : sorted) {
    renumbered[number] = static_cast<std::uint32_t>(lemmas.size());
    lemmas.push_back(lemma);
  }

  std::vector<std::vector<Lexicon::PackedEdge>> edges(sorted.size());
  std::vector<std::vector<Lexicon::PackedEdge>> dependents(sorted.size());
  for (std::uint32_t word = 0; word < sorted.size(); ++word) {
    std::vector<Edge> added = std::move(edges_[sorted[word].second]);
    for (Edge& edge : added) edge.node = renumbered[edge.node];
    merge_repeats(added);
    for (const Edge& edge : added) {
      edges[word].emplace_back(edge);
      dependents[edge.node].emplace_back(Edge{word, edge.weight});
    }
  }

  PackedWriter writer;
  writer.strings(lemmas);
  writer.lists(edges);
  writer.lists(dependents);
  return std::move(writer).finish();
}

}  // namespace freshet
