#pragma once

#include <memory>
#include <string>

#include "engine/files/byte_source.hpp"
#include "pipelines/vectors/format.hpp"
#include "pipelines/vectors/word_vectors.hpp"

namespace freshet::vectors {

struct VectorFile {
  Format format = Format::kGlove;
  WordVectors vectors;
};

/// Reads GloVe, word2vec (text or binary) or fastText's .vec, told apart by content, compressed or not. The path "-"
/// is standard input. Throws InputError.
VectorFile read_vectors(const std::string& path);
VectorFile read_vectors(std::unique_ptr<Lookahead> bytes);

}  // namespace freshet::vectors
