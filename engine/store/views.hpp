#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/lsm/layers.hpp"
#include "freshet/queries.hpp"
#include "operators/algebra/matrix.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/word_vectors.hpp"

namespace freshet {

/// Each table of vectors is followed by the table of its space's sketches, which has every word or article.
enum class ViewTable : TableId {
  kWords,
  kWordSketches,
  kRetrofittedWords,  ///< Only those that a lexicon pulls on, or once did.
  kRetrofittedWordSketches,
  kArticles,
  kArticleSketches,
  kRetrofittedArticles,  ///< Only those that have a link, or once did.
  kRetrofittedArticleSketches,
  kBasis,            ///< BasisPart → an array
  kRemovedWords,     ///< WordId → the Epoch in which it lost its vector
  kRemovedArticles,  ///< ArticleId → the same
  kBacklog,          ///< (Queue, place) → an id
  kLlr,              ///< WordId → its row in the space of Pucci et al.
  kCount
};

enum class BasisPart : Key { kSlotScales, kComponents, kWordCentre, kArticleCentre };

/// Words or articles: the two kinds of node that have vectors.
struct NodeKind {
  ViewTable observed;
  ViewTable retrofitted;
  ViewTable removed;
  BasisPart centre;
};

inline constexpr NodeKind kWordNodes{ViewTable::kWords, ViewTable::kRetrofittedWords, ViewTable::kRemovedWords,
                                     BasisPart::kWordCentre};
inline constexpr NodeKind kArticleNodes{ViewTable::kArticles, ViewTable::kRetrofittedArticles,
                                        ViewTable::kRemovedArticles, BasisPart::kArticleCentre};

constexpr ViewTable sketches_of(ViewTable vectors) { return ViewTable{raw(vectors) + 1}; }

/// Precedes the components of a stored vector.
struct VectorHeader {
  Epoch epoch{};  ///< That wrote it.
  /// Of a word: its WordEntry::turnover then.
  std::uint64_t turnover = 0;
  /// Of a retrofitted vector: its length before it was made a unit, and the sum of the weights that pull on it.
  float length = 1;
  float degree = 0;
  std::uint64_t unused = 0;
};

struct StoredVector {
  explicit StoredVector(Bytes value)
      : header(object_of<VectorHeader>(value)), unit(array_of<Half>(value.subspan(sizeof header))) {}

  /// Padded or cut to that many components.
  std::vector<float> floats(std::size_t dimensions) const;

  VectorHeader header;
  /// Of unit length, or zero. It has Views::width() components, which may be more or fewer than the dimensions.
  UnitVector unit;
};

/// A view of the vectors of words or of articles, by raw id.
class VectorSpace {
 public:
  VectorSpace(const Layers& layers, NodeKind kind, bool retrofitted)
      : layers_(&layers), kind_(kind), retrofitted_(retrofitted) {}

  std::optional<StoredVector> find(std::uint32_t id) const;
  /// In order of id.
  void for_each(const std::function<void(std::uint32_t id, const StoredVector&)>& visit) const;
  /// Those of the ids that have a vector. Faster than a find() for each, which would wait for memory.
  void for_each_of(std::span<const std::uint32_t> ids,
                   const std::function<void(std::uint32_t id, const StoredVector&)>& visit) const;
  /// The ids that have lost their vector under this basis, and when.
  void for_each_removed(const std::function<void(std::uint32_t id, Epoch)>& visit) const;

  TableStack sketches() const { return table(sketches_of(retrofitted_ ? kind_.retrofitted : kind_.observed)); }
  /// What sketches are taken around.
  std::span<const float> centre() const;

 private:
  TableStack table(ViewTable id) const { return {*layers_, raw(id)}; }
  std::optional<Bytes> value_of(std::uint32_t id) const;

  const Layers* layers_;
  NodeKind kind_;
  bool retrofitted_;
};

/// How the views stand to the exact state.
struct Freshness {
  /// The epoch that fitted the basis; 0 if none has.
  Epoch basis{};
  /// The basis is a small one, fitted quickly while a bulk of input passed.
  bool rough = true;
  bool settled = false;
  /// In the store at the last rebuild, and changed since.
  std::uint64_t tokens_then = 0;
  std::uint64_t tokens_changed = 0;
  std::uint64_t backlog = 0;
};

/// All that is derived from the exact state. What it returns lives as long as it does.
class Views {
 public:
  Views() = default;
  Views(Layers layers, Freshness freshness) : layers_(std::move(layers)), freshness_(freshness) {}

  const Layers& layers() const { return layers_; }
  const Freshness& freshness() const { return freshness_; }
  TableStack table(ViewTable id) const { return {layers_, raw(id)}; }

  /// kRetrofit or kDense.
  VectorSpace words(WordSpace space) const { return {layers_, kWordNodes, space == WordSpace::kRetrofit}; }
  /// kGraph or kDense.
  VectorSpace articles(ArticleSpace space) const { return {layers_, kArticleNodes, space == ArticleSpace::kGraph}; }

  /// The components of each stored vector; 0 without a basis.
  std::size_t width() const;
  /// Needs a basis.
  BasisView basis() const;

 private:
  Layers layers_;
  Freshness freshness_;
};

}  // namespace freshet
