#pragma once

#include <cstdint>
#include <span>

#include "engine/store/contexts.hpp"
#include "engine/store/state.hpp"
#include "operators/retrofit_articles.hpp"
#include "operators/retrofit_words.hpp"
#include "operators/word_vectors.hpp"

namespace freshet {

// Feeds the operators from a state, which must outlive what these return.

/// The words' random-index rows, weighted by positive PMI. A frequent word's is summed from an even sample, or from its
/// first `limit` occurrences.
OwnedByteRows weighted_rows(const State& state, const Contexts& contexts, std::span<const std::uint32_t> words,
                            std::span<const float> slot_scales, std::uint64_t limit = kAllOccurrences);

/// The words' unit vectors in the basis of the state's views.
OwnedMatrix<float> project_words(const State& state, std::span<const std::uint32_t> words);

/// Hands `take` the place, the unit vector and the VectorHeader::measure of each text, on any thread. `vectors` has a
/// row for each of the words. Unless the views are rough, those are all of the texts' that reach the store's min_count.
void embed_texts(const State& state, std::span<const std::uint32_t> words, Matrix<const Half> vectors,
                 std::span<const TextId> texts, bool rough, const Parallel& parallel,
                 const std::function<void(std::size_t, std::span<const float>, float)>& take);

/// In which the vectors of that width are stored.
Precision word_precision(const State& state, std::size_t width, const WordEntry& word);
Precision article_precision(const State& state, std::size_t width);

CorpusUse usage_of(const State& state, WordId word);
LexiconGraph lexicon_graph(const State& state, LexiconGraph::Vectors vectors);
ArticleGraph article_graph(const State& state, decltype(ArticleGraph::degree_of) degree_of);

}  // namespace freshet
