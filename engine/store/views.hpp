#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/lsm/layers.hpp"
#include "freshet/queries.hpp"
#include "operators/algebra/matrix.hpp"
#include "operators/primitives/ids.hpp"
#include "operators/word_vectors.hpp"

namespace freshet {

/// Views follow from the exact state, so they have a version of their own and need no migration: a writer rebuilds
/// those of an older one. Raise it for a new table, or for a change to what one holds. Readers take every version.
///   1. Vectors and the basis are Halves.
///   2. They are quantised, and an article has the length of its TF-IDF vector.
///   3. Phrases and names are listed.
inline constexpr std::uint32_t kViewsVersion = 3;

/// Each table of vectors is followed by the table of its space's sketches, which has every word or article. That of a
/// retrofitted space is empty for as long as nothing is retrofitted. A table that a layer lacks reads as empty.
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
  kListedVectors,
  kListedSketches,
  kListed,     ///< An id → its Listed phrase or name
  kListedIds,  ///< (Hash of its words, id)
  kCount
};

enum class BasisPart : Key {
  kSlotScales,
  kHalfComponents,  ///< In version 1.
  kWordCentre,
  kArticleCentre,
  kComponentCodes,
  kComponentSteps,
  kVersion,  ///< From version 2.
};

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

/// They lie among the words, and change only all at once.
inline constexpr NodeKind kListedNodes{ViewTable::kListedVectors, ViewTable::kListedVectors, ViewTable::kRemovedWords,
                                       BasisPart::kWordCentre};

constexpr ViewTable sketches_of(ViewTable vectors) { return ViewTable{raw(vectors) + 1}; }

/// The vector of a word or a phrase is stale once one in this many of its occurrences has changed.
inline constexpr std::uint64_t kStaleOneIn = 50;

struct VectorHeader {
  Epoch epoch{};  ///< That wrote it.
  /// Of an observed word, its WordEntry::turnover then. Of an observed article, at most the length of its TF-IDF vector
  /// then. Of a retrofitted vector, the sum of the weights that pull on it. Version 1 gives 0.
  float measure = 0;
  /// Of a retrofitted vector, before it was made a unit. At most 1.
  float length = 1;
};

/// The value of a table of vectors, for the direction of one that is padded().
void encode_vector(const VectorHeader& header, std::span<const float> vector, Precision precision, Blob& value);

struct StoredVector {
  explicit StoredVector(Bytes value, std::uint32_t version = kViewsVersion);

  /// Padded or cut to that many components.
  std::vector<float> floats(std::size_t dimensions) const;

  VectorHeader header;
  /// Of unit length, or zero. It has Views::width() components, which may be more or fewer than the dimensions.
  UnitVector unit;
};

/// A view of the vectors of words or of articles, by raw id.
class VectorSpace {
 public:
  VectorSpace(const Layers& layers, std::uint32_t version, NodeKind kind, bool retrofitted);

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
  std::uint32_t version_;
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
  /// Throws StoreError if they are of a newer version.
  Views(Layers layers, Freshness freshness);

  const Layers& layers() const { return layers_; }
  std::uint32_t version() const { return version_; }
  const Freshness& freshness() const { return freshness_; }
  TableStack table(ViewTable id) const { return {layers_, raw(id)}; }

  VectorSpace space(NodeKind kind, bool retrofitted = false) const { return {layers_, version_, kind, retrofitted}; }
  /// kRetrofit or kDense.
  VectorSpace words(WordSpace name) const { return space(kWordNodes, name == WordSpace::kRetrofit); }
  /// kGraph or kDense.
  VectorSpace articles(ArticleSpace name) const { return space(kArticleNodes, name == ArticleSpace::kGraph); }

  /// The components of each stored vector; 0 without a basis.
  std::size_t width() const { return width_; }
  /// Needs a basis.
  BasisView basis() const;

 private:
  // The components of version 1, once they are asked for.
  struct RoundedBasis {
    std::once_flag made;
    OwnedByteMatrix components;
  };

  Layers layers_;
  Freshness freshness_;
  std::uint32_t version_ = kViewsVersion;
  std::size_t width_ = 0;
  std::shared_ptr<RoundedBasis> rounded_;
};

}  // namespace freshet
