#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "operators/bytes.hpp"
#include "operators/language/tables.hpp"

namespace freshet {

/// A weighted, directed graph over lemmas, whose nodes are numbered from 0. A view of compiled tables.
class Lexicon {
 public:
  struct Edge {
    std::uint32_t node;
    float weight;
  };

  /// `compiled` is aligned to 8 bytes and outlives this. Takes constant time.
  explicit Lexicon(Bytes compiled);

  std::uint32_t size() const { return lemmas_.size(); }
  std::optional<std::uint32_t> find(std::string_view lemma) const { return lemmas_.find(lemma); }
  std::string_view lemma(std::uint32_t node) const { return lemmas_[node]; }

  /// The nodes that pull on this one.
  std::span<const Edge> edges(std::uint32_t node) const { return edges_[node]; }
  /// The nodes that this one pulls on, each with the weight of that edge.
  std::span<const Edge> dependents(std::uint32_t node) const { return dependents_[node]; }

 private:
  StringTable lemmas_;
  Lists<Edge> edges_;
  Lists<Edge> dependents_;
};

/// Compiles a Lexicon, which is the same bytes in whatever order its edges come.
class LexiconBuilder {
 public:
  /// What the weight is of an edge that was added more than once.
  enum class Repeats { kSum, kGreatest };

  /// The number by which add() knows a lemma.
  std::uint32_t node(const std::string& lemma);
  /// Makes `neighbor` pull on `word`. An edge from a word to itself is dropped.
  void add(std::uint32_t word, std::uint32_t neighbor, float weight);

  /// Lemmas without an edge are left out.
  Blob finish(Repeats repeats) &&;

 private:
  std::unordered_map<std::string, std::uint32_t> nodes_;
  std::vector<std::vector<Lexicon::Edge>> edges_;
  std::vector<bool> connected_;
};

}  // namespace freshet
