#pragma once

#include <cstdint>
#include <span>

#include "engine/store/contexts.hpp"
#include "engine/store/rarities.hpp"
#include "engine/store/state.hpp"
#include "operators/retrofit_articles.hpp"
#include "operators/word_vectors.hpp"

namespace freshet {

// Feeds the operators from a state, which must outlive what these return.

/// Hands `take` the place, the unit vector and the VectorHeader::measure of each text, on any thread. `vectors` has a
/// row for each of the words. Unless the views are rough, those are all of the texts' that reach the store's min_count.
void embed_texts(const State& state, const Rarities& rarities, std::span<const std::uint32_t> words,
                 Matrix<const Half> vectors, std::span<const TextId> texts, bool rough, const Parallel& parallel,
                 const std::function<void(std::size_t, std::span<const float>, float)>& take);

/// In which the vectors of that width are stored.
Precision word_precision(const State& state, std::size_t width, const WordEntry& word);
Precision article_precision(const State& state, std::size_t width);

/// Rough views leave a larger link graph alone.
inline constexpr std::uint64_t kMostRoughLinks = 20'000;

ArticleGraph article_graph(const State& state, decltype(ArticleGraph::degree_of) degree_of);

}  // namespace freshet
