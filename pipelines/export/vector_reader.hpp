#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "engine/io/byte_source.hpp"
#include "pipelines/export/vector_format.hpp"
#include "pipelines/export/word_vectors.hpp"

namespace freshet::vectors {

struct VectorFile {
  Format format = Format::kGlove;
  WordVectors vectors;
};

/// Reads GloVe, word2vec (text or binary) or fastText's .vec, told apart by content, compressed or not. The path "-"
/// is standard input. Throws InputError.
VectorFile read_vectors(const std::string& path);
/// `room` is a guess at how many numbers there are.
VectorFile read_vectors(std::unique_ptr<Lookahead> bytes, std::size_t room = 0);

}  // namespace freshet::vectors
