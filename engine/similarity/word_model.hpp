#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/reader/reader.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/esa.hpp"

namespace freshet {

inline bool is_stored(WordSpace space) { return space == WordSpace::kRetrofit || space == WordSpace::kDense; }

/// A text as its space compares it: by its vector, or in kEsa and kEsaGraph by the few concepts that are not zero.
struct EncodedText {
  float cosine_to(const EncodedText& other) const {
    return vector.empty() ? centred_cosine(concepts, other.concepts, centring) : cosine_of(vector, other.vector);
  }
  std::size_t bytes() const { return std::span(vector).size_bytes() + std::span(concepts).size_bytes(); }

  std::vector<float> vector;
  ConceptVector concepts;
  std::uint64_t centring = 0;  ///< As ConceptIndex::centring().
};

/// One WordSpace of one epoch.
class WordModel {
 public:
  virtual ~WordModel() = default;

  /// Of a text's terms, or of one word as a term of count 1. Words without a vector add nothing.
  virtual std::vector<float> vector(std::span<const Term> terms) const = 0;
  /// A vector() with its components as users get them.
  virtual std::vector<float> published(std::vector<float> vector) const { return vector; }
  virtual EncodedText encode(std::span<const Term> terms) const { return {vector(terms)}; }
  /// The words nearest to a unit vector of this space, which is about the sum of `terms` unless there are none.
  virtual std::vector<Match> nearest(std::span<const float> query, std::span<const Term> terms,
                                     const Search& search) const = 0;
};

/// The reader must outlive it. Unless it is `exact`, a space that is not stored takes the vector of a very common word
/// from a sample. Throws UsageError for a space that the store lacks.
std::unique_ptr<WordModel> word_model(const Reader& reader, WordSpace space, bool exact = false);

/// That of kRi. In a large store, a search that has terms and is not exact sums the rows of a shortlist. Any other
/// takes a pass over the texts.
std::unique_ptr<WordModel> random_index_model(const Reader& reader, bool exact);
/// That of kEsa, kEsaGraph or kNesa. A published vector of the first two has a component for each article, by id.
std::unique_ptr<WordModel> concept_model(const Reader& reader, WordSpace space, bool exact);

}  // namespace freshet
